package customsig

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/hookferry/hookferry/services/internal/domain/headerrule"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

var hashes = map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

var encodings = map[string]func([]byte) string{
	"hex":       hex.EncodeToString,
	"hex_upper": func(sum []byte) string { return strings.ToUpper(hex.EncodeToString(sum)) },
	"base64":    base64.StdEncoding.EncodeToString,
	"base64url": base64.RawURLEncoding.EncodeToString,
}

// Read parses a profile's legacy_signature. It returns nil if that is false.
func Read(definition setting.Value) (*Scheme, error) {
	if !definition.IsMapping() {
		if on, err := definition.Bool(); err != nil || on {
			return nil, definition.MustBe("a mapping such as {header: X-Signature}, or false for none")
		}
		return nil, nil
	}
	s := &Scheme{signed: template{{field: bodyField}}, format: template{{field: signatureField}}, hash: sha256.New, encode: hex.EncodeToString, key: keyText}
	if err := definition.EachMember(s.set); err != nil {
		return nil, err
	}
	if s.Header == "" {
		return nil, definition.Errorf("needs header, the name of the header that carries the signature")
	}
	// timestamp_header is read last, because it sends the time in the form that the signed text uses.
	if key, ok := definition.Lookup("timestamp_header"); ok {
		name, err := s.readHeaderName(key)
		if err != nil {
			return nil, err
		}
		form := timeFields[max(slices.IndexFunc(timeFields, s.signed.has), 0)]
		s.others = append(s.others, otherHeader{name, template{{field: form}}})
	}
	if field := s.unsentTime(); field != "" {
		return nil, definition.Errorf("signs {%s} but does not send it; add timestamp_header, or put it in format", field)
	}
	return s, nil
}

func (s *Scheme) set(key setting.Value) (err error) {
	switch key.Name {
	case "header":
		s.Header, err = s.readHeaderName(key)
	case "signed":
		if s.signed, err = readTemplate(key, bodyField, urlField, pathField); err == nil && len(s.signed) == 0 {
			err = key.MustBe(`the text that is signed, such as "{timestamp}.{body}"`)
		}
	case "format":
		if s.format, err = readHeaderValue(key, signatureField); err == nil && !s.format.has(signatureField) {
			err = key.MustBe(`a text with {signature} in it, such as "sha256={signature}"`)
		}
	case "hash":
		s.hash, err = choose(key, hashes)
	case "encoding":
		s.encode, err = choose(key, encodings)
	case "key":
		s.key, err = setting.Choice(key, keyText, keyHex, keyBase64)
	case "separator":
		if s.separator = key.Scalar(); key.IsNull() || s.separator == "" || !httpguts.ValidHeaderFieldValue(s.separator) {
			err = key.MustBe(`the text between two signatures, such as ","`)
		}
	case "headers":
		err = key.EachMember(s.addHeader)
	case "timestamp_header":
	default:
		err = key.Errorf("unknown key; the keys are header, signed, hash, encoding, key, format, separator, timestamp_header, headers")
	}
	return err
}

func (s *Scheme) addHeader(header setting.Value) error {
	if err := s.checkHeaderName(header, header.Name); err != nil {
		return err
	}
	value, err := readHeaderValue(header)
	if err != nil {
		return err
	}
	s.others = append(s.others, otherHeader{header.Name, value})
	return nil
}

func (s *Scheme) readHeaderName(key setting.Value) (string, error) {
	name, err := key.Text("the name of a header")
	if err != nil {
		return "", err
	}
	return name, s.checkHeaderName(key, name)
}

func (s *Scheme) checkHeaderName(at setting.Value, name string) error {
	if err := headerrule.CheckName(name); err != nil {
		return at.Errorf("%v", err)
	}
	if s.Sets(name) {
		return at.Errorf("the header %s is set twice", name)
	}
	return nil
}

// unsentTime returns a time placeholder that is signed but not sent, so that the receiver could not verify it, or else "".
func (s *Scheme) unsentTime() string {
	for _, field := range timeFields {
		sent := s.format.has(field) || slices.ContainsFunc(s.others, func(h otherHeader) bool { return h.value.has(field) })
		if s.signed.has(field) && !sent {
			return field
		}
	}
	return ""
}

func readTemplate(key setting.Value, allowed ...string) (template, error) {
	// Without quotes, YAML takes {body} for a mapping.
	text, err := key.Text("a text in quotes")
	if err != nil {
		return nil, err
	}
	t, err := parseTemplate(text, allowed...)
	if err != nil {
		return nil, key.Errorf("%v", err)
	}
	return t, nil
}

func readHeaderValue(key setting.Value, allowed ...string) (template, error) {
	if !httpguts.ValidHeaderFieldValue(key.Scalar()) {
		return nil, key.Errorf("goes into a header, so it cannot have a line break or a control character")
	}
	return readTemplate(key, allowed...)
}

func choose[T any](key setting.Value, byName map[string]T) (T, error) {
	name, err := setting.Choice(key, slices.Sorted(maps.Keys(byName))...)
	return byName[name], err
}
