package control

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// markAsTest puts "test": true into an example that is sent without an envelope. A header marks the request too, but only the
// body is signed. The example keeps its shape where it can, so that the receiver can still read it.
func markAsTest(example []byte) []byte {
	example, isMarked := markInPlace(example)
	if isMarked {
		return example
	}
	return slices.Concat([]byte(`{"test":true,"data":`), example, []byte(`}`))
}

// markInPlace marks an object, or each of a list of objects. It returns any other example as it is.
func markInPlace(example []byte) (_ []byte, isMarked bool) {
	switch example = bytes.TrimSpace(example); jsontext.Value(example).Kind() {
	case '{':
		return markObject(example), true
	case '[':
		if marked, ok := markElements(example); ok {
			return marked, true
		}
	}
	return example, false
}

// openValue returns a decoder that is inside an object or an array. The catalogue has checked the syntax.
func openValue(value []byte) *jsontext.Decoder {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), eventrule.JSONOptions...)
	_, _ = decoder.ReadToken()
	return decoder
}

func markObject(object []byte) []byte {
	mark := `{"test":true`
	for decoder := openValue(object); decoder.PeekKind() == '"'; mark = `{"test":true,` {
		name, _ := decoder.ReadToken()
		isMark := name.String() == "test"
		value, _ := decoder.ReadValue()
		if end := int(decoder.InputOffset()); isMark {
			return slices.Concat(object[:end-len(value)], []byte("true"), object[end:])
		}
	}
	return slices.Concat([]byte(mark), object[1:])
}

// markElements fails unless the array holds objects, and nothing else.
func markElements(array []byte) (marked []byte, ok bool) {
	decoder, copied := openValue(array), 0
	for decoder.PeekKind() == '{' {
		object, _ := decoder.ReadValue()
		end := int(decoder.InputOffset())
		start := end - len(object)
		marked = append(append(marked, array[copied:start]...), markObject(array[start:end])...)
		copied = end
	}
	return append(marked, array[copied:]...), copied > 0 && decoder.PeekKind() == ']'
}
