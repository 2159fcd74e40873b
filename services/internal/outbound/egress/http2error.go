package egress

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ErrHTTP1Required means that the server did not process a request because it came over HTTP/2. The next connection to that
// server uses HTTP/1.1.
var ErrHTTP1Required = errors.New("the server requires HTTP/1.1")

// The error codes of RFC 9113, section 7.
const protocolError, http11Required = 0x1, 0xd

// streamError has the fields of net/http's unexported HTTP/2 error, which errors.As copies into any such struct.
type streamError struct {
	StreamID, Code uint32
	Cause          error
}

func (e streamError) Error() string { return fmt.Sprint("HTTP/2 stream error ", e.Code) }

func hasStreamError(err error, code uint32) bool {
	stream, ok := errors.AsType[streamError](err)
	return ok && stream.Code == code
}

func requiresHTTP1(err error) bool {
	// In a GOAWAY frame, the code comes as an error without an exported type.
	text := err.Error()
	return hasStreamError(err, http11Required) || strings.HasPrefix(text, "http2: ") && strings.Contains(text, "HTTP_1_1_REQUIRED")
}

// withHiddenAlert adds the TLS alert that ended a connection before its request was sent, which net/http leaves out. That is how
// a TLS 1.3 server's rejection of a client certificate can arrive. The connection is dead, and repeats its error to any read.
func (r *Request) withHiddenAlert(err error) error {
	if err == nil || !slices.Contains([]string{"http2: client conn could not be established", "http2: client conn is closed"}, err.Error()) {
		return err
	}
	r.mu.Lock()
	conn := r.secure
	r.mu.Unlock()
	if conn == nil {
		return err
	}
	_ = conn.SetReadDeadline(time.Now())
	if _, cause := conn.Read(make([]byte, 1)); IsAlert(cause) {
		return cause
	}
	return err
}
