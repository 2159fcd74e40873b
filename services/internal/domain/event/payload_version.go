package event

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	payloadVersionField = "payload_version"
	// payloadVersionAttribute is the name in a CloudEvent, which allows only letters and digits there.
	payloadVersionAttribute = "payloadversion"
)

// readPayloadVersion returns a string's text, and any other value as it is written. Only the config file can say whether that
// names a version. Without versions the field is ignored, so no value is an error here.
func readPayloadVersion(value jsontext.Value) string {
	if isAbsent(value) {
		return ""
	}
	if value.Kind() == '"' {
		value = unquote(value)
	}
	// The limit is beyond the longest name of a version.
	return fmt.Sprintf("%.128s", strings.ToValidUTF8(string(value), "\uFFFD"))
}
