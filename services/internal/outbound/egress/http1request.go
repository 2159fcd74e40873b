package egress

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/net/http/httpguts"
)

// writers have room for a small request and its head, which then take one write and one TLS record.
var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 2*maxSmallBodyBytes) }}

// checkRequest refuses what could be read as another header or another request.
func checkRequest(request *http.Request) error {
	if host := hostOf(request); !httpguts.ValidHostHeader(host) {
		return fmt.Errorf("invalid host %q", host)
	}
	for name, values := range request.Header {
		if !httpguts.ValidHeaderFieldName(name) || slices.ContainsFunc(values, func(v string) bool { return !httpguts.ValidHeaderFieldValue(v) }) {
			return fmt.Errorf("invalid header %q", name)
		}
	}
	return nil
}

func hostOf(request *http.Request) string { return cmp.Or(request.Host, request.URL.Host) }

// writeRequest writes a checked request of known length. Request.Write gives the same bytes, and takes five times as long.
func writeRequest(to io.Writer, request *http.Request) error {
	out := writers.Get().(*bufio.Writer)
	defer writers.Put(out)
	out.Reset(to)
	defer out.Reset(nil)
	// A bufio.Writer keeps its first error for Flush.
	line := func(parts ...string) {
		for _, part := range parts {
			_, _ = out.WriteString(part)
		}
		_, _ = out.WriteString("\r\n")
	}
	header := func(name string) {
		for _, value := range request.Header[name] {
			line(name, ": ", textproto.TrimString(value))
		}
	}

	line(request.Method, " ", request.URL.RequestURI(), " HTTP/1.1")
	line("Host: ", hostOf(request))
	// An endpoint's empty User-Agent means none.
	if request.Header.Get("User-Agent") != "" {
		header("User-Agent")
	}
	line("Content-Length: ", strconv.FormatInt(request.ContentLength, 10))
	names := make([]string, 0, 16)
	for name := range request.Header {
		switch name {
		case "Host", "User-Agent", "Content-Length", "Transfer-Encoding", "Trailer":
		default:
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		header(name)
	}
	line()
	if request.ContentLength > 0 {
		if _, err := io.Copy(out, request.Body); err != nil {
			return err
		}
	}
	return out.Flush()
}
