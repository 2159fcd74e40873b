package importer

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
)

// foreignFields are the names in the exports of Svix, Outpost and Convoy, and in common tables of endpoints.
var foreignFields = map[string]field{
	"uid": {column: "external_id", fallback: 1},
	"id":  {column: "external_id", fallback: 2},

	"tenant_id": {column: "tenant", fallback: 1},
	"owner_id":  {column: "tenant", fallback: 2},

	"target_url":         {column: "url", fallback: 2},
	"config.url":         {column: "url", fallback: 1},
	"credentials.secret": {column: "secret", fallback: 1},
	"support_email":      {column: "contact_email", fallback: 1},
	"name":               {column: "description", fallback: 1},
	"title":              {column: "description", fallback: 2},

	"config.queue_url": {column: "sqs.queue_url", fallback: 1},
	"credentials.key":  {column: "sqs.access_key_id", fallback: 1},

	"api_version": {column: "payload_version", fallback: 1},

	"config.custom_headers": {column: "headers"},
	"filterTypes":           {column: "event_types", ifEmpty: allTypes},
	"topics":                {column: "event_types", ifEmpty: requireTypes},
	"enabled_events":        {column: "event_types", ifEmpty: requireTypes},
	"throttleRate":          {column: "rate_limit"},

	"disabled":    statusIf(true, "disabled"),
	"is_disabled": statusIf(true, "disabled"),
	"enabled":     statusIf(false, "disabled"),
	"is_enabled":  statusIf(false, "disabled"),
	"active":      statusIf(false, "disabled"),
	"is_active":   statusIf(false, "disabled"),
	"paused":      statusIf(true, "paused"),
	"disabled_at": {
		adjust:  setDisabledAt,
		ifEmpty: func(it *item) error { return it.setStatus("enabled") },
	},

	"events":              {adjust: setEvents, ifEmpty: requireTypes},
	"type":                {adjust: setDestinationType},
	"rate_limit_duration": {adjust: divideRateLimit},
	"content_type":        {adjust: checkContentType, ignorable: true},
	"secrets":             {adjust: setCurrentSecret, ignorable: true},
	"authentication":      {adjust: addAPIKey, ignorable: true},

	"channels":          refuseWith("Hookferry has no channels; put the channel in your events' data, select it with filter, and remove channels from the row"),
	"delivery_metadata": refuseWith("Outpost sends these as headers; add them to headers with its prefix, and remove the field from the row"),
	"transformation":    refuseScript,
	"function":          refuseScript,
	"deleted_at":        refuseWith("the endpoint was deleted; remove the row"),

	// These have no effect on what is sent, or the profile decides it.
	"created_at": {}, "updated_at": {}, "version": {}, "metadata": {}, "target": {},
	"credentials.previous_secret": {}, "credentials.previous_secret_invalid_at": {},
	"project_id": {}, "advanced_signatures": {}, "http_timeout": {}, "slack_webhook_url": {}, "teams_webhook_url": {},
	"cb_state": {}, "failure_rate": {}, "period_failure_rate": {}, "success_count": {}, "failure_count": {}, "retry_count": {},
}

// refuseScript is for Svix's and Convoy's transformations. Without one, the partner would get another body than before.
var refuseScript = field{
	adjust:    refuseWith("Hookferry runs no JavaScript; rewrite it as a CEL expression in transform, and remove the field from the row").adjust,
	ignorable: true,
}

// foreignStatuses are Convoy's.
var foreignStatuses = map[string]string{"active": "enabled", "inactive": "disabled"}

// errOtherMeaning says that a field only shares its name with another sender's.
var errOtherMeaning = errors.New("not the other sender's field")

func refuseWith(advice string) field {
	return field{adjust: func(*item, string) error { return errors.New(advice) }}
}

// statusIf is a field of true or false, which gives the status if it is when.
func statusIf(when bool, status string) field {
	return field{adjust: func(it *item, text string) error {
		value, err := parseBool(text)
		if err != nil {
			return err
		}
		if *value != when {
			return it.setStatus("enabled")
		}
		return it.setStatus(status)
	}}
}

// setStatus sets a status, unless another field has set a stricter one.
func (it *item) setStatus(status string) error {
	if it.Status == "" || it.Status != "disabled" && status != "enabled" {
		it.Status = status
	}
	return nil
}

// setDisabledAt knows the times that programs write for never.
func setDisabledAt(it *item, text string) error {
	if text == "0" || strings.HasPrefix(text, "0001-01-01") || strings.HasPrefix(text, "0000-00-00") {
		return it.setStatus("enabled")
	}
	return it.setStatus("disabled")
}

// allTypes is what Svix means by no filterTypes.
func allTypes(it *item) error {
	if it.EventTypes == nil {
		it.EventTypes = []string{}
	}
	return nil
}

// requireTypes is for senders that send nothing to an endpoint with an empty list. Hookferry would send it everything.
func requireTypes(it *item) error {
	if len(it.EventTypes) == 0 {
		return errors.New("is empty, which may mean no events or all; give * for all, or remove the row")
	}
	return nil
}

// setEvents reads a list of types. In Convoy, the field is a count.
func setEvents(it *item, text string) error {
	if _, err := strconv.Atoi(text); err == nil {
		if it.EventTypes == nil {
			return errors.New("is a number, not a list of types; give event_types, which Convoy keeps in its subscriptions, or * for all")
		}
		return nil
	}
	if json.Valid([]byte(text)) && json.Unmarshal([]byte(text), new([]string)) != nil {
		return errors.New("must be a list of types")
	}
	if len(it.EventTypes) > 0 {
		return errors.New("is given together with event_types")
	}
	it.EventTypes = parseTypes(text)
	return nil
}

func checkContentType(_ *item, text string) error {
	if !strings.HasPrefix(strings.ToLower(text), "application/json") {
		return errors.New("must be application/json, because Hookferry sends only JSON; if the partner takes that, name the field in --ignore")
	}
	return nil
}
