package clickhouse

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrUnavailable matches the errors that say nothing about the query: the server cannot be reached, is overloaded, has lost its quorum, or
// lacks the tables.
var ErrUnavailable = errors.New("ClickHouse is unavailable")

// The server's error codes.
const (
	UnknownTable         = 60
	UnknownDatabase      = 81
	unknownSetting       = 115
	ReadOnlyUser         = 164
	tooManyQueries       = 202
	NoKeeper             = 225
	memoryLimit          = 241
	tableIsReadOnly      = 242
	tooManyParts         = 252
	replicaAlreadyExists = 253
	tooFewReplicas       = 285
	quorumUnderWay       = 286
	replicaLags          = 289
	insertStatusUnknown  = 319
	AccessDenied         = 497
	AuthenticationFailed = 516
	keeperFailed         = 999
)

var unavailableCodes = []int{
	UnknownTable, UnknownDatabase, tooManyQueries, NoKeeper, memoryLimit, tableIsReadOnly, tooManyParts, tooFewReplicas, quorumUnderWay,
	replicaLags, insertStatusUnknown, keeperFailed,
}

// Error is an exception in the server.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("ClickHouse error %d: %s", e.Code, e.Message) }

// Is matches ErrUnavailable.
func (e *Error) Is(target error) bool {
	return target == ErrUnavailable && slices.Contains(unavailableCodes, e.Code)
}

// HasCode reports whether err is an exception with one of the codes.
func HasCode(err error, codes ...int) bool {
	exception, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, exception.Code)
}

const maxMessageBytes = 400

var exceptionText = regexp.MustCompile(`Code: (\d+)\. DB::\w*Exception: ([^\n]*)`)

// exceptionIn finds the exception at the end of a response, or returns nil.
func exceptionIn(body []byte) error {
	const tailBytes = 16 << 10
	found := exceptionText.FindSubmatch(body[max(0, len(body)-tailBytes):])
	if found == nil {
		return nil
	}
	code, _ := strconv.Atoi(string(found[1]))
	return &Error{code, shorten(found[2])}
}

// failureOf returns the error that a response stands for, or nil.
func failureOf(response *http.Response, body []byte) error {
	if code, err := strconv.Atoi(response.Header.Get("X-ClickHouse-Exception-Code")); err == nil {
		if found := exceptionText.FindSubmatch(body); found != nil {
			body = found[2]
		}
		return &Error{code, shorten(body)}
	}
	if response.StatusCode == http.StatusOK {
		return nil
	}
	// A proxy answered, or the native port. A proxy's page may quote the request's headers.
	if bytes.Contains(body, []byte("is for clickhouse-client")) {
		return fmt.Errorf("%w: --clickhouse-url has the native port; use that of the HTTP interface, 8123 or 8443", ErrUnavailable)
	}
	return fmt.Errorf("%w: HTTP status %d", ErrUnavailable, response.StatusCode)
}

// quoting is where a message goes on to quote the query or its data, which may be a user's text.
var quoting = regexp.MustCompile(`(?is)(['"]|while executing|in scope).*?(\([A-Z_]+\)( \(version .*)?)?\s*$`)

func shorten(message []byte) string {
	message = quoting.ReplaceAll(message, []byte("… $2"))
	return strings.TrimSpace(strings.ToValidUTF8(string(message[:min(len(message), maxMessageBytes)]), ""))
}
