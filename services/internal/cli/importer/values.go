package importer

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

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

// parseDuration takes a number for seconds, as the API does.
func parseDuration(text string) (*time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "s")
	}
	if err != nil {
		return nil, errors.New("must be a number of seconds, or a duration such as 500ms or 1m")
	}
	return &duration, nil
}

// parseList accepts a JSON array, a plain list, or a list as Python or PostgreSQL writes it. Unlike parseTypes, it keeps the
// brackets of an IPv6 address.
func parseList(text string) ([]string, error) {
	list := []string{}
	if strings.HasPrefix(text, "[") && json.Valid([]byte(text)) {
		if json.Unmarshal([]byte(text), &list) != nil {
			return nil, errors.New("must be an array of texts")
		}
		return list, nil
	}
	if inner, ok := strings.CutSuffix(text, "]"); ok {
		text = strings.TrimPrefix(inner, "[")
	}
	return append(list, strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;{}"'`, r) })...), nil
}
