package clickhouse

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxListBytes leaves room within the 128 KiB that the server takes for one value.
const maxListBytes = 100 << 10

// Chunks splits items into lists that can each be bound. size is the length of the text that is bound for an item.
func Chunks[T any](items []T, size func(T) int) iter.Seq[[]T] {
	const punctuation = len("('',''),")
	return func(yield func([]T) bool) {
		for rest := items; len(rest) > 0; {
			count := 0
			for bytes := 0; count < len(rest) && bytes < maxListBytes; count++ {
				bytes += size(rest[count]) + punctuation
			}
			if !yield(rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}

// TextChunks is Chunks for Arguments.Strings.
func TextChunks(items []string) iter.Seq[[]string] {
	return Chunks(items, func(item string) int { return len(item) })
}

// Arguments collects a query's parameters. Each method returns the placeholder for its value.
type Arguments []string

// A parameter is read as a field of TabSeparated, and an element of an array as a quoted string.
var escaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)

func escape(value string) string {
	if utf8.ValidString(value) {
		return escaper.Replace(value)
	}
	var escaped strings.Builder
	for _, b := range []byte(value) {
		fmt.Fprintf(&escaped, `\x%02x`, b)
	}
	return escaped.String()
}

func (a *Arguments) bind(kind, value string) string {
	*a = append(*a, value)
	return "{p" + strconv.Itoa(len(*a)) + ":" + kind + "}"
}

// String binds text.
func (a *Arguments) String(value string) string {
	if value == "" {
		return "''"
	}
	return a.bind("String", escape(value))
}

// Strings binds an array.
func (a *Arguments) Strings(values []string) string {
	return a.bind("Array(String)", "["+quoteAll(values)+"]")
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = "'" + escape(value) + "'"
	}
	return strings.Join(quoted, ",")
}
