package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// row is one endpoint of the file, or the error at that position.
type row struct {
	position string
	item     item
	err      error
}

// item is a row as the API takes it. A nil field is not given.
type item struct {
	client.EndpointSettings
	Tenant string `json:"tenant"`
	// ExternalID hides the optional one of the settings, because a row must have it.
	ExternalID string `json:"external_id"`
	Status     string `json:"status,omitempty"`
}

// set parses one field. Its errors never quote the text, which may be a secret in the wrong column.
func (it *item) set(column, text string) (err error) {
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s: is not UTF-8 text; save the file as UTF-8", column)
	}
	switch column {
	case "tenant":
		it.Tenant = text
	case "external_id":
		it.ExternalID = text
	case "status":
		it.Status = cmp.Or(foreignStatuses[strings.ToLower(text)], strings.ToLower(text), "enabled")
	case "url":
		it.URL = nilIfEmpty(text)
	case "secret":
		it.Secret = nilIfEmpty(text)
	case "profile":
		it.Profile = nilIfEmpty(text)
	case "description":
		it.Description = &text
	case "filter":
		it.Filter = &text
	case "payload_version":
		it.PayloadVersion = nilIfEmpty(text)
	case "transform":
		it.Transform = &text
	case "contact_email":
		it.ContactEmail = &text
	case "event_types":
		it.EventTypes = parseTypes(text)
	case "headers":
		it.Headers, err = parseHeaders(text)
	case "max_concurrency":
		it.MaxConcurrency, err = parseCount(text)
	case "rate_limit":
		it.RateLimit, err = parseNumber(text)
	case "kind":
		it.Kind = nilIfEmpty(strings.ToLower(text))
	case "ordered":
		it.Ordered, err = parseBool(text)
	default:
		err = it.setInGroup(column, text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", column, err)
	}
	return nil
}

func nilIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// parseTypes accepts a plain list, a JSON array or a PostgreSQL array. An event type contains none of their punctuation.
func parseTypes(text string) []string {
	return append([]string{}, strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|[]{}"'`, r) })...)
}

func parseHeaders(text string) (map[string]string, error) {
	if !strings.HasPrefix(text, "{") {
		return credentials.ParseHeaders(text)
	}
	var headers map[string]string
	if json.Unmarshal([]byte(text), &headers) != nil {
		return nil, errors.New(`must be a JSON object of texts, such as {"X-Api-Key": "value"}`)
	}
	return headers, nil
}

// parseBool takes an empty text for false.
func parseBool(text string) (*bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1":
		return new(true), nil
	case "false", "f", "no", "n", "0", "":
		return new(false), nil
	}
	return nil, errors.New("must be true or false")
}

func parseNumber(text string) (*float64, error) {
	if text == "" {
		return new(0.0), nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return nil, errors.New("must be a number")
	}
	return &number, nil
}

func parseCount(text string) (*int, error) {
	number, err := parseNumber(text)
	if err != nil || *number != math.Trunc(*number) || math.Abs(*number) > math.MaxInt32 {
		return nil, errors.New("must be a whole number")
	}
	return new(int(*number)), nil
}
