package webhook

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// maxSharedBodyBytes is what is kept of the response to a batch. It is low because each delivery stores a copy.
const maxSharedBodyBytes = 1 << 10

// maskQuotedData masks each word of a response's body that is also in the data of one of the batch's events. Receivers often quote
// what they got. Every delivery keeps the response, so removing one event's payload would leave that quote with the others.
func maskQuotedData(response *hookferryv1.AttemptResponse, requests []outbound.Request) {
	text := []byte(truncate(response.GetBody(), maxSharedBodyBytes))
	response.Truncated = response.GetTruncated() || len(text) < len(response.GetBody())
	quoted := findInData(text, requests)
	masked, copied := make([]byte, 0, len(text)), 0
	for start, end := range words(text) {
		// A word that was cut short cannot be compared.
		if quoted[string(wordKey(text[start:end]))] || response.GetTruncated() && end == len(text) {
			masked, copied = append(append(masked, text[copied:start]...), credentials.Mask...), end
		}
	}
	masked = append(masked, text[copied:]...)
	response.Body = truncate(string(masked), maxSharedBodyBytes)
	response.Truncated = response.GetTruncated() || len(masked) > maxSharedBodyBytes
}

// findInData says, for each word of text, whether the events' data has it.
func findInData(text []byte, requests []outbound.Request) map[string]bool {
	found := map[string]bool{}
	// lengths has a bit for each word, by its first byte. It spares most words of the data a look at the map.
	var lengths [256]uint64
	for start, end := range words(text) {
		key := wordKey(text[start:end])
		found[string(key)] = false
		lengths[key[0]] |= 1 << (len(key) % 64)
	}
	for _, r := range requests {
		data := message.ElementData(r)
		if !mayHaveAny(data, found) {
			continue
		}
		for start, end := range words(data) {
			if key := wordKey(data[start:end]); lengths[key[0]]&(1<<(len(key)%64)) != 0 {
				if known, inText := found[string(key)]; inText && !known {
					found[string(key)] = true
				}
			}
		}
	}
	return found
}

// mayHaveAny spares splitting the data into words for a short response, such as "ok".
func mayHaveAny(data []byte, wanted map[string]bool) bool {
	const fewWords = 4
	for word := range wanted {
		if len(wanted) > fewWords || word == string(notASCII) || bytes.Contains(data, []byte(word)) {
			return true
		}
	}
	return false
}

// notASCII stands for every word of other characters, since a receiver may escape or unescape them.
var notASCII = []byte{utf8.RuneSelf}

func wordKey(word []byte) []byte {
	if isAlphanumeric[word[0]] {
		return word
	}
	return notASCII
}

var isAlphanumeric = func() (table [256]bool) {
	for c := range table {
		table[c] = '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z'
	}
	return table
}()

// words yields the bounds of each run of ASCII letters and digits, of each run of bytes beyond ASCII, and of each \u escape. JSON's other
// escapes separate words, so a text has the same words however often it was quoted.
func words(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); {
			start := i
			switch c := text[i]; {
			case isAlphanumeric[c]:
				for i++; i < len(text) && isAlphanumeric[text[i]]; {
					i++
				}
			case c >= utf8.RuneSelf:
				for i++; i < len(text) && text[i] >= utf8.RuneSelf; {
					i++
				}
			case c == '\\' && bytes.HasPrefix(text[i:], []byte(`\u`)):
				i = min(i+len(`\u0000`), len(text))
			case c == '\\' && i+1 < len(text) && bytes.IndexByte([]byte("bfnrt"), text[i+1]) >= 0:
				i += 2
				continue
			default:
				i++
				continue
			}
			if !yield(start, i) {
				return
			}
		}
	}
}
