package importer

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookferry/hookferry/pkg/client"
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
