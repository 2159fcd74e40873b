package listen

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/signature"
)

// verify finds the scheme from the headers, because a receiver is not told its
// profile's prefix. It tries each candidate: a legacy signature may stand beside ours.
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
