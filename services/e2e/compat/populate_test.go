//go:build record

package compat_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const ownSecret = `"secret": "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="`

// populate stores one of every kind of data. It records no response that expires, such as a portal link, a secret's
// overlap or the audit trail.
func populate(t *testing.T, s *rig.System) recording {
	was := recording{Log: map[string]json.RawMessage{}, Primary: map[string]json.RawMessage{}, Secrets: map[string][]string{}}
	// First, because a broadcast reaches every tenant that has endpoints.
	populateSharedEvents(t, s, &was)
	populateAcme(t, s, &was)
	populatePayloads(t, s, &was)
	populateShapes(t, s, &was)
	populateQueues(t, s, &was)
	populateCredentials(t, s, &was)
	populateDeadLetters(t, s, &was)
	populateSupport(t, s, &was)
	recordResponses(t, s, was.Primary, "/v1/repairs", "/v1/keys", "/v1/event-types", "/v1/payload-versions")
	return was
}

// populateAcme stores a tenant with plain HTTP endpoints in every state.
func populateAcme(t *testing.T, s *rig.System, was *recording) {
	acme := s.Tenant(t, "acme")
	receiver := func(status int) string { return rig.NewReceiver(t, status).URL }
	const paid = `"event_types": ["order.paid"]`

	healthy := acme.CreateEndpoint(receiver(http.StatusOK)+"/in?token=abcdefghij", `"profile": "keyed"`, `"description": "Größe ✓"`,
		`"external_id": "1042"`, `"contact_email": "hooks@acme.example"`, `"max_concurrency": 3`, `"rate_limit": 50`)
	refusing := acme.CreateEndpoint(receiver(http.StatusBadRequest), paid)
	disabled := acme.Switch(acme.CreateEndpoint(receiver(http.StatusOK), paid).ID, "disable")
	filtered := acme.CreateEndpoint(receiver(http.StatusOK), paid, `"filter": "data.missing > 1"`)
	pause := func(url, members string) string {
		settings := []byte("{" + ownSecret + ", " + members + "}")
		id := create(t, acme, url, settings).ID
		was.Paused = append(was.Paused, pausedEndpoint{ID: id, Settings: settings})
		return id
	}
	for _, profile := range []string{"localoy", "nexor", "standard", "legacy"} {
		acme.Switch(pause(receiver(http.StatusOK), fmt.Sprintf(`"profile": %q, "headers": {"X-Token": "abcdefghij"}`, profile)), "pause")
	}
	retrying := pause(receiver(http.StatusServiceUnavailable), `"profile": "legacy", `+paid)

	was.Payloads = publishEvents(t, s)
	events := len(was.Payloads)
	acme.Await(events, "status=delivered")
	acme.Await(2, "status=skipped")
	rig.Until(t, "the first attempt", func() (rig.Delivery, bool) {
		d := acme.AwaitOne("endpoint_id=" + retrying)
		return d, d.AttemptCount == 1
	})
	acme.Switch(retrying, "pause")
	recovery := acme.AwaitEnd(acme.Recover(refusing.ID, rig.SinceStart).ID)
	acme.Await(2, "status=failed")
	require.Equal(t, http.StatusOK, acme.Call("POST /endpoints/"+healthy.ID+"/test", "").Status)
	acme.Await(events+1, "status=delivered")
	require.Equal(t, http.StatusOK, acme.Call("POST /endpoints/"+filtered.ID+"/rotate-secret", "").Status)
	was.Key = rig.Decode[struct{ Key string }](t, s.Call(t, "POST /v1/keys", `{"name": "reader", "scopes": ["read"]}`), http.StatusCreated).Key
	runRepair(t, s, "POST /v1/repairs", `{"kind": "cancel", "event_type": "other.*", `+rig.SinceStart+`}`)

	const endpoints = tenantPath + "/endpoints/"
	for _, paused := range was.Paused[:4] {
		rig.Until(t, "its deliveries to be parked", func() (rig.Backlog, bool) {
			backlog := acme.Endpoint(paused.ID).Backlog
			return backlog, backlog.Count == events
		})
		recordResponses(t, s, was.Primary, endpoints+paused.ID)
	}
	recordResponses(t, s, was.Primary, endpoints+healthy.ID, endpoints+healthy.ID+"/secret", endpoints+refusing.ID, endpoints+disabled.ID, endpoints+filtered.ID+"/secret",
		tenantPath+"/recoveries/"+recovery.ID)
	recordResponses(t, s, was.Log, tenantPath+"/deliveries")
	for _, d := range acme.Deliveries("endpoint_id=" + healthy.ID) {
		recordResponses(t, s, was.Log, tenantPath+"/deliveries/"+d.ID)
	}
	recordResponses(t, s, was.Log, tenantPath+"/deliveries/"+acme.AwaitOne("endpoint_id="+retrying).ID)
}

// publishEvents publishes one event by each way of ingesting, and one invalid record.
func publishEvents(t *testing.T, s *rig.System) map[string]string {
	payloads := map[string]string{
		"json": `{"total": 19.90, "big": 12345678901234567890, "text": "<ü\u0000>"}`, "http": `null`, "cloud": `[1,  2]`, "source": `{"n":1e3}`,
	}
	acme := s.Tenant(t, "acme")
	acme.Post(acme.Event("order.created", "http", payloads["http"]))
	var cloudEvent []kgo.RecordHeader
	for name, value := range map[string]string{"specversion": "1.0", "source": "/shop", "id": "cloud", "type": "order.shipped", "tenant": "acme"} {
		cloudEvent = append(cloudEvent, kgo.RecordHeader{Key: "ce_" + name, Value: []byte(value)})
	}
	produce(t, s, []record{
		{Topic: prefix + ".events", Value: []byte(acme.Event("order.paid", "json", payloads["json"]))},
		{Topic: prefix + ".events", Value: []byte(payloads["cloud"]), Headers: cloudEvent},
		{Topic: prefix + ".events", Value: []byte("{\"tenant\": \"acme\xff"), Key: []byte("broken")},
		{Topic: sourceTopic, Key: []byte("acme"), Value: []byte(`{"ref": "source", "status": "packed", "at": 1772366400, "order": {"n":1e3,"cost":7}}`)},
	})
	return payloads
}
