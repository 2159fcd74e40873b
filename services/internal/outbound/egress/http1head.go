package egress

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	// maxHeadBytes is how much of a response's status line and headers is read.
	maxHeadBytes  = 64 << 10
	unknownLength = -1
	protocolName  = "HTTP/"
)

var looseStatusLine = regexp.MustCompile(`(?i)^HTTP/\d(?:\.\d)?[ \t]*([1-9]\d\d)(?:\D|$)`)

// head is what the start of an HTTP/1 response says about the rest.
type head struct {
	status    int
	bodyBytes int64
}

func (h head) isInterim() bool { return h.status/100 == 1 && h.status != http.StatusSwitchingProtocols }

func (h head) hasNoBody() bool {
	return h.status == http.StatusNoContent || h.status == http.StatusNotModified
}

func mayStartHead(data []byte) bool {
	size := min(len(data), len(protocolName))
	return bytes.EqualFold(data[:size], []byte(protocolName[:size]))
}

func startsWithFinalStatus(data []byte) bool {
	const searchedBytes = 32
	match := looseStatusLine.FindSubmatch(data[:min(len(data), searchedBytes)])
	return match != nil && parseLength(match[1]) >= http.StatusOK
}

// headSize returns where the first empty line ends, or 0 if there is none.
func headSize(data []byte) int {
	for at := 0; ; {
		end := bytes.IndexByte(data[at:], '\n')
		if end < 0 {
			return 0
		}
		at += end + 1
		if bytes.HasPrefix(data[at:], []byte("\r\n")) {
			return at + 2
		} else if bytes.HasPrefix(data[at:], []byte("\n")) {
			return at + 1
		}
	}
}

// checkHead reports whether text is a whole final head that net/http reads as it is meant. It does not allocate.
func checkHead(text []byte) (h head, wellFormed bool) {
	const statusStart, statusEnd = len("HTTP/1.1 "), len("HTTP/1.1 200")
	line, rest := cutLine(text)
	http11 := bytes.HasPrefix(line, []byte("HTTP/1.1 "))
	if !http11 && !bytes.HasPrefix(line, []byte("HTTP/1.0 ")) || len(line) < statusEnd || len(line) > statusEnd && line[statusEnd] != ' ' {
		return h, false
	}
	h = head{status: int(parseLength(line[statusStart:statusEnd])), bodyBytes: unknownLength}
	framings := 0
	for line, rest = cutLine(rest); len(line) > 0; line, rest = cutLine(rest) {
		name, value, found := bytes.Cut(line, []byte(":"))
		switch {
		case !found, !isToken(name), slices.ContainsFunc(value, isControl), bytes.EqualFold(name, []byte("Trailer")):
			return h, false
		case bytes.EqualFold(name, []byte("Content-Length")):
			if h.bodyBytes = parseLength(bytes.Trim(value, " \t")); h.bodyBytes == unknownLength || h.hasNoBody() && h.bodyBytes > 0 {
				return h, false
			}
			framings++
		case bytes.EqualFold(name, []byte("Transfer-Encoding")):
			if !http11 || h.hasNoBody() || string(bytes.Trim(value, " \t")) != "chunked" {
				return h, false
			}
			framings++
		}
	}
	if h.hasNoBody() {
		h.bodyBytes = 0
	}
	return h, h.status >= http.StatusOK && framings <= 1 && headSize(text) == len(text)
}

// repairHead rewrites a flawed head, so that it has the same status and every header that can be read. The connection is not
// used again, because the end of the body is in doubt. Text that has no status is returned as it is.
func repairHead(text []byte) (head, []byte) {
	line, rest := cutLine(text)
	match := looseStatusLine.FindSubmatch(line)
	if match == nil {
		return head{bodyBytes: unknownLength}, text
	}
	h := head{status: int(parseLength(match[1])), bodyBytes: unknownLength}
	repaired := bytes.NewBuffer(fmt.Appendf(nil, "HTTP/1.1 %d\r\n", h.status))
	if !h.isInterim() {
		// A line that was cut off may hold half of a number, or of a credential that could then not be masked.
		fields := readFields(rest[:bytes.LastIndexByte(rest, '\n')+1])
		h.bodyBytes = settleFraming(h, fields)
		fields.Set("Connection", "close")
		_ = fields.Write(repaired)
	}
	return h, append(repaired.Bytes(), "\r\n"...)
}

// readFields skips the lines that are no headers.
func readFields(text []byte) http.Header {
	fields := http.Header{}
	var last []string
	for line, rest := cutLine(text); len(line) > 0; line, rest = cutLine(rest) {
		line = bytes.Clone(line)
		for i := range line {
			if isControl(line[i]) {
				line[i] = ' '
			}
		}
		name, value, found := bytes.Cut(line, []byte(":"))
		if isFolded := line[0] == ' ' || line[0] == '\t'; isFolded && last != nil {
			last[len(last)-1] += " " + string(bytes.TrimSpace(line))
		} else if name = bytes.TrimSpace(name); found && isToken(name) {
			fields.Add(string(name), string(bytes.TrimSpace(value)))
			last = fields.Values(string(name))
		} else {
			last = nil
		}
	}
	return fields
}

// settleFraming leaves at most one header that says where the body ends, and returns the body's length.
func settleFraming(h head, fields http.Header) int64 {
	chunked := httpguts.HeaderValuesContainsToken(fields["Transfer-Encoding"], "chunked")
	var lengths []int64
	for length := range strings.SplitSeq(strings.Join(fields["Content-Length"], ","), ",") {
		lengths = append(lengths, parseLength(bytes.Trim([]byte(length), " \t+")))
	}
	lengths = slices.Compact(lengths)
	for _, name := range []string{"Content-Length", "Transfer-Encoding", "Trailer"} {
		delete(fields, name)
	}
	switch {
	case h.hasNoBody():
		return 0
	case chunked:
		fields.Set("Transfer-Encoding", "chunked")
	case len(lengths) == 1 && lengths[0] != unknownLength:
		fields.Set("Content-Length", strconv.FormatInt(lengths[0], 10))
		return lengths[0]
	}
	return unknownLength
}

func cutLine(text []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// parseLength returns unknownLength for anything but digits.
func parseLength(digits []byte) int64 {
	length, err := strconv.ParseUint(string(digits), 10, 63)
	if err != nil {
		return unknownLength
	}
	return int64(length)
}

func isToken(name []byte) bool {
	return len(name) > 0 && !slices.ContainsFunc(name, func(b byte) bool { return !httpguts.IsTokenRune(rune(b)) })
}

func isControl(b byte) bool { return b < ' ' && b != '\t' || b == 0x7f }
