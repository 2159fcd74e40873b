package listen

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/signature"
)

// verify detects the scheme from the headers, because the profile's header prefix is not known here.
// It tries every candidate, because a request may also carry a custom signature.
func verify(header http.Header, body []byte, secret string) (scheme string, err error) {
	err = errors.New("there is no timestamped or standard signature")
	for _, name := range slices.Sorted(maps.Keys(header)) {
		switch {
		case strings.HasSuffix(name, "-Signature") && strings.HasPrefix(header.Get(name), "t="):
			scheme, err = "timestamped", signature.VerifyTimestamped(header, name, body, secret)
		case name == signature.HeaderSignature:
			scheme, err = "standard", signature.VerifyStandard(header, body, secret)
		}
		if err == nil {
			break
		}
	}
	return scheme, err
}
