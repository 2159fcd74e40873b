package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/client"
)

func TestOtherSendersEndpointsImportAsTheyWere(t *testing.T) {
	const svix = `{"id": "ep_1", "uid": "orders", "url": "https://a.example/in", "filterTypes": ["order.paid"], "disabled": true, "rateLimit": 5,
		"throttleRate": 5, "channels": null, "version": 1, "metadata": {"team": "shop"}, "createdAt": "2026-03-01T12:00:00Z", "updatedAt": "2026-03-01T12:00:00Z"}`
	fromSvix := item{ExternalID: "orders", Status: "disabled", EndpointSettings: client.EndpointSettings{
		URL: new("https://a.example/in"), EventTypes: []string{"order.paid"}, RateLimit: new(5.0),
	}}
	withCredentials := fromSvix
	withCredentials.Tenant, withCredentials.Secret, withCredentials.Headers = "acme", new("current"), map[string]string{"X-Key": "1"}
	withoutLimit := withCredentials
	withoutLimit.RateLimit = nil
	for text, want := range map[string]item{
		svix: fromSvix,
		`{"data": [` + svix + `], "iterator": "ep_1", "done": true}`:                                                    fromSvix,
		"id,uid,url,filterTypes,disabled,rateLimit,channels\nep_1,orders,https://a.example/in,['order.paid'],True,5,[]": fromSvix,
		`{"id": "orders", "tenant_id": "acme", "type": "webhook", "topics": ["order.paid"], "disabled_at": "2026-03-01T12:00:00Z",
			"config": {"url": "https://a.example/in", "custom_headers": "{\"X-Key\": \"1\"}"}, "credentials": {"secret": "current"}}`: withoutLimit,
		`{"status": true, "message": "ok", "data": {"content": [{"uid": "orders", "owner_id": "acme", "project_id": "p", "url": "https://a.example/in",
			"status": "inactive", "rate_limit": 300, "rate_limit_duration": 60, "events": 7, "event_types": ["order.paid"],
			"advanced_signatures": true, "http_timeout": 30, "content_type": "application/json", "cb_state": "closed", "failure_rate": 0,
			"period_failure_rate": null, "success_count": 3, "failure_count": 0, "retry_count": null, "deleted_at": null,
			"secrets": [{"value": "old", "expires_at": "2026-03-01T12:00:00Z"}, {"value": "current", "expires_at": null}],
			"authentication": {"type": "api_key", "api_key": {"header_name": "X-Key", "header_value": "1"}}}]}}`: withCredentials,
	} {
		assert.Equal(t, []item{want}, items(t, text), text)
	}
}

func TestALimitThatCannotBeCarriedOverRefusesItsRow(t *testing.T) {
	for members, want := range map[string]string{
		`"channels": ["eu"]`:                         "channels: Hookferry has no channels",
		`"filter": {"data": {"plan": "pro"}}`:        "filter: must be a CEL expression",
		`"transformation": "function handler(w) {}"`: "transformation: Hookferry runs no JavaScript",
		`"transform": {"text": "data.note"}`:         "transform: must be a CEL expression",
		`"topics": []`:                               "topics: is empty, which may mean no events",
		`"enabled_events": null`:                     "enabled_events: is empty",
		`"events": ""`:                               "events: is empty",
		`"events": {"a": true, "b": false}`:          "events: must be a list of types",
		`"events": 5`:                                "events: is a number, not a list of types",
		`"type": "rabbitmq"`:                         "type: must be webhook",
		`"deleted_at": "2026-03-01"`:                 "deleted_at: the endpoint was deleted",
		`"disabled": "maybe"`:                        "disabled: must be true or false",
		`"subscribedTopics": ["a"]`:                  "subscribedTopics: is not a field of an endpoint, and may limit what it gets",
		`"filterTypes": ["a"], "event_types": ["b"]`: "event_types: is given twice",
		`"rate_limit_duration": "1m"`:                "event_types: is required, because Convoy",
		`"authentication": {"type": "oauth2"}`:       "authentication: only an API key",
	} {
		rows, err := read(strings.NewReader(`{"tenant": "acme", "external_id": "1", `+members+`}`), nil)
		require.NoError(t, err)
		require.ErrorContains(t, rows[0].err, want)
		assert.NotContains(t, rows[0].err.Error(), "--ignore")
	}
}

// A second export must be able to undo what the first one had.
func TestAnEmptyFieldOfAnotherSenderLiftsItsLimit(t *testing.T) {
	lifted := item{Status: "enabled", EndpointSettings: client.EndpointSettings{EventTypes: []string{}}}
	for _, text := range []string{
		`{"filterTypes": null, "disabled": false}`, `{"filterTypes": [], "disabled_at": null}`,
		`{"filterTypes": [], "disabled_at": "0001-01-01T00:00:00Z"}`,
	} {
		assert.Equal(t, []item{lifted}, items(t, text), text)
	}
}

func TestALimitCannotBeIgnored(t *testing.T) {
	for _, name := range []string{"filterTypes", "disabled", "channels", "Event Types", "status", "filter", "rateLimit", "is_suspended"} {
		_, err := read(strings.NewReader(clean), []string{name})
		require.ErrorContains(t, err, "cannot be ignored", name)
	}
	assert.Equal(t, cleanItems, items(t, clean, "last_event_at", "disabled_reason", "secrets", "id", "function", "transformation"))
}

func TestTheStrictestStatusWinsInAnyOrder(t *testing.T) {
	strictness := map[string]int{
		`"status": "active"`: 0, `"disabled": false`: 0, `"disabled_at": null`: 0, `"paused": 1`: 1, `"enabled": "no"`: 2, `"is_disabled": true`: 2,
	}
	rapid.Check(t, func(t *rapid.T) {
		members := rapid.SliceOfDistinct(rapid.SampledFrom(slices.Sorted(maps.Keys(strictness))), rapid.ID).Draw(t, "members")
		strictest := 0
		for _, member := range members {
			strictest = max(strictest, strictness[member])
		}
		got := items(t, fmt.Sprintf("{%s}", strings.Join(members, ",")))[0].Status
		require.Equal(t, []string{"enabled", "paused", "disabled"}[strictest], cmp.Or(got, "enabled"))
	})
}

func TestCommentLines(t *testing.T) {
	const object = `{"tenant": "acme", "external_id": "1"}`
	for _, text := range []string{
		"# Exported [today]\n" + object, "// Partners\r\n\r\n[\r\n  # the \"first\r\n  " + object + "\r\n]\r\n# end",
		strings.Repeat("# Notes\n", 30) + "# external_id,tenant\ntenant,external_id\n\n#globex,\"2\nacme,1\n// end",
		"# tenant,external_id\nacme,1", "[Draft] Partners\ntenant,external_id\nacme,1",
	} {
		assert.Equal(t, []item{{Tenant: "acme", ExternalID: "1"}}, items(t, text), text)
	}
	assert.Equal(t, []item{{Tenant: "acme", ExternalID: "#1"}}, items(t, "external_id,tenant\n# a note, in short\n#1,acme"))

	for _, text := range []string{"# one\n\n# two\n{\"url\": true}", "tenant,external_id\n\n# note\na,1.0"} {
		rows, err := read(strings.NewReader(text), nil)
		require.NoError(t, err)
		require.Len(t, rows, 1)
		assert.Equal(t, "line 4", rows[0].position)
	}
}

func TestAnotherFormatIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"- tenant: acme\n\texternal_id: 1\n":   "looks like YAML",
		"# Ours\nendpoints:\n\t- tenant: acme": "looks like YAML",
		"Our partners\n{\"tenant\": \"acme\"}": "other text before its JSON",
		"# Nothing yet\n":                      "only comments",
	} {
		_, err := read(strings.NewReader(text), nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestAVersionAndATransformAreReadAsTyped(t *testing.T) {
	want := item{Tenant: "acme", ExternalID: "1", EndpointSettings: client.EndpointSettings{PayloadVersion: new("1.10"), Transform: new(`{"a": id}`)}}
	for _, text := range []string{
		`{"tenant": "acme", "external_id": 1, "payload_version": 1.10, "transform": "{\"a\": id}", "version": 1}`,
		"tenant,external_id,API Version,transform\nacme,1,1.10,\"{\"\"a\"\": id}\"",
	} {
		assert.Equal(t, []item{want}, items(t, text), text)
	}
}
