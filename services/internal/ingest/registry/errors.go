package registry

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// maxPause bounds the Retry-After that is obeyed.
const maxPause = time.Minute

var errNotARegistry = errors.New("the response is not a schema registry's; check schema_registry.url, and any proxy in between")

// unusable is why a schema can never be used, so that asking again would not help.
type unusable struct{ error }

// refusal is a response other than 200. Its body is not kept, because it may echo credentials.
type refusal struct {
	// code is the registry's own error_code, such as 40403.
	status, code int
	// until is when the server wants the next request, if it said so.
	until time.Time
}

func readRefusal(response *http.Response, body []byte) *refusal {
	var detail struct {
		Code int `json:"error_code"`
	}
	_ = json.Unmarshal(body, &detail) // A proxy's page has no code.
	r := &refusal{status: response.StatusCode, code: detail.Code}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		r.until = time.Now().Add(min(time.Duration(seconds)*time.Second, maxPause))
	}
	return r
}

// errNotFound is a 404 with the registry's own error code. Any other 404 means a wrong URL.
var errNotFound = errors.New("not found")

func (r *refusal) Is(target error) bool {
	return target == errNotFound && r.status == http.StatusNotFound && r.code/100 == http.StatusNotFound
}

func (r *refusal) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status)))
	switch {
	case r.status == http.StatusUnauthorized:
		return text + "; check the credentials in schema_registry"
	case r.status == http.StatusForbidden:
		return text + "; allow these credentials to read the topic's subjects, and those that they refer to"
	case r.status == http.StatusNotFound && !isNotFound(r):
		return text + ", but not as a schema registry does; check the path in schema_registry.url"
	case r.status/100 == 3:
		return text + "; a redirect to another server is not followed, so put its address in schema_registry.url"
	}
	return text
}

func isNotFound(err error) bool { return errors.Is(err, errNotFound) }

// isListUnavailable reports that a list is not offered, is forbidden or is too long to read, so that waiting for it would not help.
func isListUnavailable(err error) bool {
	return hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusForbidden) || errors.Is(err, errNotARegistry)
}

// hasStatus reports whether a server responded with that status.
func hasStatus(err error, status int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status
}

// serverErrors has one error for each server, and stays on one line.
type serverErrors []error

func (e serverErrors) Unwrap() []error { return e }

func (e serverErrors) Error() string {
	return strings.ReplaceAll(errors.Join(e...).Error(), "\n", "; ")
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

func withAdvice(err error) error {
	alert, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return fmt.Errorf("%w; give the authority that signed the registry's certificate in schema_registry.ca_file", err)
	case errors.As(err, new(tls.RecordHeaderError)), errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%w; the registry does not speak TLS on this port", err)
	case isNetwork && alert.Op == "remote error":
		return fmt.Errorf("%w; give a certificate that the registry trusts in schema_registry.cert_file and key_file", err)
	}
	return err
}
