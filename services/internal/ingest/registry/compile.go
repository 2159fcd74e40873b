package registry

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/avrojson"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/pbjson"
)

// compiled is a schema that is ready for use, by every topic that has it.
type compiled struct {
	// decode converts what was written with the schema to JSON.
	decode func(frame) ([]byte, error)
	bytes  int
	// defaults is set for Debezium's change events.
	defaults debezium.Defaults
}

// compile fails only with an unusable.
func compile(s schema, references []imported) (e *compiled, err error) {
	defer func() {
		// One odd schema must not stop every source, at every start.
		if cause := recover(); cause != nil {
			err = unusable{fmt.Errorf("the parser failed on it: %v", cause)}
		}
	}()
	switch s.Type {
	case "", typeAvro:
		e, err = compileAvro(s.Text, references)
	case typeProtobuf:
		e, err = compileProtobuf(s.Text, references)
	case typeJSON:
		e = &compiled{decode: checkJSON}
	default:
		err = fmt.Errorf("its type is %q; the types that are read are %s, %s and %s", s.Type, typeAvro, typeProtobuf, typeJSON)
	}
	// A record's key and value must both fit in the cache.
	if err == nil && e.bytes > cacheBytes/3 {
		err = errors.New("it is too large for the cache")
	}
	if err != nil {
		return nil, unusable{err}
	}
	return e, nil
}

func compileAvro(text string, references []imported) (*compiled, error) {
	var texts []string
	for _, r := range references {
		if !slices.Contains(texts, r.text) {
			texts = append(texts, r.text)
		}
	}
	s, err := avrojson.Compile(text, texts...)
	if err != nil {
		return nil, err
	}
	decode := func(f frame) ([]byte, error) { return s.JSON(f.body) }
	return &compiled{bytes: s.Memory(), decode: decode, defaults: s.Defaults()}, nil
}

func compileProtobuf(text string, references []imported) (*compiled, error) {
	files := make([]pbjson.File, len(references))
	for i, r := range references {
		files[i] = pbjson.File{Name: r.name, Text: r.text}
	}
	s, err := pbjson.Compile(text, files...)
	if err != nil {
		return nil, err
	}
	return &compiled{bytes: s.Memory(), decode: func(f frame) ([]byte, error) { return decodeProtobuf(s, f) }}, nil
}

func decodeProtobuf(s *pbjson.Schema, f frame) ([]byte, error) {
	indexes := f.body
	if f.inHeader {
		indexes = f.afterID
	}
	message, body, err := s.CutMessage(indexes)
	if err != nil {
		return nil, err
	}
	if f.inHeader {
		body = f.body
	}
	return message.JSON(body)
}

func checkJSON(f frame) ([]byte, error) {
	if !jsontext.Value(f.body).IsValid(eventrule.JSONOptions...) {
		return nil, errors.New("it is not valid JSON")
	}
	return f.body, nil
}
