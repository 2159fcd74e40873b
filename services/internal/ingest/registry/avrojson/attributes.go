package avrojson

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// readerAttributes play no part in decoding with the writer's schema.
var readerAttributes = []string{"default", "aliases", "order", "doc"}

// withoutReaderAttributes removes them, because the parser would refuse a schema for a default of the wrong type, which
// registries accept and producers write.
func withoutReaderAttributes(schema string) (string, error) {
	var bare strings.Builder
	in, out := jsontext.NewDecoder(strings.NewReader(schema), eventrule.JSONOptions...), jsontext.NewEncoder(&bare, eventrule.JSONOptions...)
	for {
		token, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			return bare.String(), nil
		}
		if err == nil {
			if within, count := in.StackIndex(in.StackDepth()); within == '{' && count%2 == 1 && slices.Contains(readerAttributes, token.String()) {
				err = in.SkipValue()
			} else {
				err = out.WriteToken(token)
			}
		}
		if err != nil {
			return "", fmt.Errorf("it is not JSON: %w", err)
		}
	}
}
