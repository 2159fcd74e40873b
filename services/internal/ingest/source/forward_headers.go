package source

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"cel.dev/cel-go/cel"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/headerrule"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// Many servers refuse a request whose headers have more than 8 KiB, and an endpoint may add its own.
const maxForwardedHeaders, maxForwardedBytes = 20, 4 << 10

// maxEncodedHeaderBytes has room for a value whose every byte is escaped.
const maxEncodedHeaderBytes = maxForwardedBytes * len(`\u0000`)

var (
	headerTypes = []*cel.Type{cel.StringType, cel.IntType, cel.UintType, cel.DoubleType, cel.BoolType, cel.TimestampType}
	// endpointHeaders come from the endpoint or its profile, and a record must not decide them.
	endpointHeaders = []string{"accept", "accept-encoding", "authorization", "cookie", "user-agent"}
)

// forwardedHeaders are added to each request for a source's events.
type forwardedHeaders []forwardedHeader

type forwardedHeader struct {
	// key has the header's name, and its place in the config file.
	key   setting.Value
	value *expression
}

func (s *mapping) compileHeaders(section setting.Value) (all forwardedHeaders, _ error) {
	keys, err := section.Members()
	if err != nil {
		return nil, section.MustBe(`header names, each with an expression, as in X-Request-Id: headers.request_id`)
	}
	if len(keys) > maxForwardedHeaders {
		return nil, section.Errorf("has %d headers; the limit is %d", len(keys), maxForwardedHeaders)
	}
	for _, key := range keys {
		switch err := headerrule.CheckName(key.Name); {
		case err != nil:
			return nil, key.Errorf("%v", err)
		case slices.Contains(endpointHeaders, strings.ToLower(key.Name)):
			return nil, key.Errorf("cannot be forwarded: it comes from the endpoint or its profile; choose another name")
		case slices.ContainsFunc(all, func(h forwardedHeader) bool { return strings.EqualFold(h.key.Name, key.Name) }):
			return nil, key.Errorf("is set twice; HTTP ignores the case of a header's name")
		}
		value, err := s.compile(key, headerTypes...)
		if err != nil {
			return nil, err
		}
		value.field = section.Name + "." + key.Name
		all = append(all, forwardedHeader{key, value})
	}
	return all, nil
}

// CheckHeaders refuses a forwarded header that any of the profiles needs for its signature or its ids.
func CheckHeaders(sources []*Source, profiles *profile.Set) error {
	for _, s := range sources {
		for _, h := range s.forwardHeaders {
			for _, p := range profiles.All() {
				isSigned := p.CustomSignature != nil &&
					slices.ContainsFunc(p.CustomSignature.Headers(), func(name string) bool { return strings.EqualFold(name, h.key.Name) })
				if isSigned || headerrule.Reserved(h.key.Name, p.HeaderPrefix) {
					return h.key.Errorf("cannot be forwarded: the profile %s reserves it for the webhook's signature and ids", p.Name)
				}
			}
		}
	}
	return nil
}

func (all forwardedHeaders) set(headers *map[string]string, in *input) error {
	size := 0
	for _, h := range all {
		value, err := h.value.headerValue(in)
		if err != nil {
			return err
		}
		if value == "" {
			continue
		}
		if size += len(h.key.Name) + len(value); size > maxForwardedBytes {
			return h.value.errorf("with this one, the headers have %d bytes; the limit is %d", size, maxForwardedBytes)
		}
		if *headers == nil {
			*headers = make(map[string]string, len(all))
		}
		(*headers)[h.key.Name] = value
	}
	return nil
}

// headerValue is empty for null, and for a field or a header that the record does not have.
// It goes through JSON so that a number keeps the digits that the record has.
func (e *expression) headerValue(in *input) (string, error) {
	result, err := e.program.JSON(in, maxEncodedHeaderBytes)
	switch {
	case errors.Is(err, expr.ErrNoSuchKey):
		return "", nil
	case errors.Is(err, expr.ErrTooLarge):
		return "", e.errorf("the value is too long; all the headers together may have %d bytes", maxForwardedBytes)
	case err != nil:
		return "", e.explain(err)
	}
	switch jsontext.Value(result).Kind() {
	case 'n':
		return "", nil
	case '{', '[':
		return "", e.errorf("must be a string, a number, a boolean or a timestamp, not an object or a list")
	case '"':
		result, err = jsontext.AppendUnquote(nil, bytes.TrimSpace(result))
	}
	if result = bytes.TrimSpace(result); err != nil || bytes.ContainsFunc(result, unicode.IsControl) {
		return "", e.errorf("the value has a line break, a control character or invalid UTF-8, which a header cannot hold")
	}
	return string(result), nil
}
