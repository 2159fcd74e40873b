package eventrule

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDetail bounds how much of a decoder's message is passed on.
const maxDetail = 120

// JSONOptions make a decoder accept all that the JSON grammar allows, because data is passed on
// unchanged. The option that allows lone surrogate escapes also allows invalid UTF-8,
// so CheckEncoding checks for that separately.
var JSONOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// CheckData returns a *FieldError unless data is one JSON value in UTF-8.
func CheckData(data []byte) error {
	if err := CheckEncoding(data); err != nil {
		return err
	}
	if jsontext.Value(data).IsValid(JSONOptions...) {
		return nil
	}
	if _, err := jsontext.NewDecoder(bytes.NewBuffer(data), JSONOptions...).ReadValue(); err != nil {
		return SyntaxError("data", err)
	}
	return &FieldError{Field: "data", Cause: "not valid JSON: more follows the first value"}
}

// CheckEncoding returns a *FieldError unless data is present and is UTF-8. Other
// bytes could not be shown unchanged by the API, which gives data as a string.
func CheckEncoding(data []byte) error {
	if len(data) == 0 {
		return &FieldError{Field: "data", Cause: "is required; use null if there is nothing to send"}
	}
	if !utf8.Valid(data) {
		return &FieldError{Field: "data", Cause: "is not valid UTF-8; convert the text, or encode binary data as base64"}
	}
	return nil
}

// SyntaxError converts a jsontext decoder's error into a *FieldError.
func SyntaxError(field string, err error) error {
	detail := "it ends too early"
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		detail = fmt.Sprintf("%.*s, at byte %d", maxDetail, Printable(syntax.Err.Error()), syntax.ByteOffset+1)
	}
	return &FieldError{Field: field, Cause: "not valid JSON: " + detail}
}

// Printable replaces each character that cannot be printed, for a message that quotes its input.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if strconv.IsPrint(c) {
			return c
		}
		return utf8.RuneError
	}, text)
}
