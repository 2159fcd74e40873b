package scalar

import (
	"encoding/base64"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

var errNotUTF8 = errors.New("a string is not valid UTF-8")

// String appends text as a string. It refuses invalid UTF-8, because replacing it would change the data unseen.
func String(out, text []byte) ([]byte, error) {
	out, err := jsontext.AppendQuote(out, text)
	if err != nil {
		return out, errNotUTF8
	}
	return out, nil
}

// Name returns a schema's name for a field or a symbol, as a string.
func Name(name string) string {
	quoted, _ := jsontext.AppendQuote(nil, name) // It replaces what is not UTF-8.
	return string(quoted)
}

// Bytes appends a string in standard base64.
func Bytes(out, value []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(out, '"'), value), '"')
}
