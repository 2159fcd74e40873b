package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Choice is one of the options of a field.
type Choice struct {
	Value, Label string
	Chosen       bool
}

// Mistakes has a message for each field of a form that is wrong. A message's further lines are a value to show below it.
type Mistakes map[string]string

// Mistake is the data of the templates "invalid" and "mistake".
type Mistake struct{ Field, Text, Value string }

// Add keeps a field's first mistake.
func (m Mistakes) Add(field, cause string) {
	if m[field] == "" {
		m[field] = Sentence(cause)
	}
}

// Take adds the mistakes that err reports. It returns false for an error of another kind.
func (m Mistakes) Take(err error) bool {
	found := control.Mistakes(err)
	for _, mistake := range found {
		m.Add(mistake.Field, mistake.Cause)
	}
	return err == nil || found != nil
}

// At returns nil for a field that is right.
func (m Mistakes) At(field string) *Mistake {
	if m[field] == "" {
		return nil
	}
	text, value, _ := strings.Cut(m[field], "\n")
	return &Mistake{field, text, value}
}

// ParseTime accepts RFC 3339, which the script sends. Without JavaScript a browser sends no zone, and UTC is assumed.
func ParseTime(field, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, &control.FieldError{Field: field, Cause: fmt.Sprintf("%.40q is not a time", text)}
}

// ChoicesOf includes the chosen value even if it is not in values, so that the form matches the URL.
func ChoicesOf(values []string, chosen string) []Choice {
	if chosen != "" && !slices.Contains(values, chosen) {
		values = append(values, chosen)
	}
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i] = Choice{Value: value, Label: strings.ReplaceAll(value, ",", " or "), Chosen: value == chosen}
	}
	return choices
}
