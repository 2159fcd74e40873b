package avrojson

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// logicalTypeAttribute is a name for logicalType that the parser does not know.
const logicalTypeAttribute = "hookferry.logicalType"

// relax hides from the parser what it checks more strictly than registries do, such as a default of the wrong type, or a
// decimal whose scale is above its precision. Neither keeps a record from being read.
func relax(schema string) (string, error) {
	var relaxed strings.Builder
	in := jsontext.NewDecoder(strings.NewReader(schema), eventrule.JSONOptions...)
	out := jsontext.NewEncoder(&relaxed, eventrule.JSONOptions...)
	for {
		if err := copyToken(in, out); errors.Is(err, io.EOF) {
			return relaxed.String(), nil
		} else if err != nil {
			return "", fmt.Errorf("it is not JSON: %w", err)
		}
	}
}

func copyToken(in *jsontext.Decoder, out *jsontext.Encoder) error {
	token, err := in.ReadToken()
	if err != nil {
		return err
	}
	if within, count := in.StackIndex(in.StackDepth()); within == '{' && count%2 == 1 {
		switch token.String() {
		case "default", "aliases", "order", "doc":
			return in.SkipValue()
		case "logicalType":
			token = jsontext.String(logicalTypeAttribute)
		}
	}
	return out.WriteToken(token)
}
