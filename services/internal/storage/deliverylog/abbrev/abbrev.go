// Package abbrev shortens an encoded attempt without loss. A general compressor gains little on a few hundred bytes, and takes longer.
//
// The result is stored, so the codes below and the list of words never change, except that words may be added at the end.
//
// A byte below 0x80 stands for itself. The others are codes.
package abbrev

import (
	"bytes"
	"errors"
	"math"
)

// Known is texts that the reader has too, such as a delivery's id.
type Known [5]string

const (
	// escape is followed by a count, and that many bytes as they are.
	escape = 0x80
	// escapeOne is followed by one byte as it is.
	escapeOne = 0x81
	// firstAlphabet and the codes after it are followed by a count, and that many characters of an alphabet, a few bits each.
	firstAlphabet = 0x82
	// firstKnown and the codes after it stand for the known texts.
	firstKnown = firstAlphabet + len(alphabets)
	// firstWord and the codes after it stand for the words.
	firstWord = firstKnown + len(Known{})

	maxCount = math.MaxUint8
	// minWord is the length of the shortest word or known text that is replaced.
	minWord = 3
)

var errDamaged = errors.New("the abbreviated bytes are damaged")

// Shorten appends the short form of text to dst.
func Shorten(dst, text []byte, known Known) []byte {
	var startsKnown [256]bool
	for _, each := range known {
		if len(each) >= minWord {
			startsKnown[each[0]] = true
		}
	}
	for len(text) > 0 {
		code, length := longestWord(text)
		if startsKnown[text[0]] {
			for i, each := range known {
				if len(each) > max(length, minWord-1) && hasPrefix(text, each) {
					code, length = byte(firstKnown+i), len(each)
				}
			}
		}
		if length > 0 {
			dst = append(dst, code)
		} else if dst, length = appendRun(dst, text); length == 0 {
			dst, length = appendLiteral(dst, text)
		}
		text = text[length:]
	}
	return dst
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// appendLiteral takes one byte, or a row of those that would be read as codes.
func appendLiteral(dst, text []byte) (_ []byte, taken int) {
	if text[0] < escape {
		return append(dst, text[0]), 1
	}
	for taken < min(len(text), maxCount) && text[taken] >= escape {
		taken++
	}
	if taken == 1 {
		return append(dst, escapeOne, text[0]), 1
	}
	return append(append(dst, escape, byte(taken)), text[:taken]...), taken
}

// Expand undoes Shorten, given the same known texts.
func Expand(short []byte, known Known) ([]byte, error) {
	text, in := make([]byte, 0, 4*len(short)), bytes.NewBuffer(short)
	for in.Len() > 0 {
		code := int(in.Next(1)[0])
		switch {
		case code < escape:
			text = append(text, byte(code))
		case code >= firstWord+len(words):
			return nil, errDamaged
		case code >= firstWord:
			text = append(text, words[code-firstWord]...)
		case code >= firstKnown:
			text = append(text, known[code-firstKnown]...)
		default:
			var err error
			if text, err = expandArgument(text, code, in); err != nil {
				return nil, err
			}
		}
	}
	return text, nil
}

// expandArgument reads what follows an escape or an alphabet's code.
func expandArgument(text []byte, code int, in *bytes.Buffer) ([]byte, error) {
	next, err := in.ReadByte()
	if err != nil {
		return nil, errDamaged
	}
	if code == escapeOne {
		return append(text, next), nil
	}
	count := int(next)
	if code == escape && in.Len() >= count {
		return append(text, in.Next(count)...), nil
	}
	if code != escape {
		if a := alphabets[code-firstAlphabet]; in.Len() >= a.packedSize(count) {
			return a.unpack(text, in.Next(a.packedSize(count)), count), nil
		}
	}
	return nil, errDamaged
}
