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

// populate stores one of every kind of data. It records no response that expires, such as a portal link, a secret's
// overlap or the audit trail.
func populate(t *testing.T, s *rig.System) recording {
	acme := s.Tenant(t, "acme")
	was := recording{Log: map[string]json.RawMessage{}, Primary: map[string]json.RawMessage{}}
	receiver := func(status int) string { return rig.NewReceiver(t, status).URL }
	const paid, own = `"event_types": ["order.paid"]`, `"secret": "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="`

	healthy := acme.CreateEndpoint(receiver(http.StatusOK)+"/in?token=abcdefghij", `"profile": "keyed"`, `"description": "Größe ✓"`,
		`"external_id": "1042"`, `"contact_email": "hooks@acme.example"`, `"max_concurrency": 3`, `"rate_limit": 50`)
	refusing := acme.CreateEndpoint(receiver(http.StatusBadRequest), paid)
	disabled := acme.Switch(acme.CreateEndpoint(receiver(http.StatusOK), paid).ID, "disable")
	filtered := acme.CreateEndpoint(receiver(http.StatusOK), paid, `"filter": "data.missing > 1"`)
	pause := func(url, members string) string {
		settings := []byte("{" + own + ", " + members + "}")
		id := create(t, s, url, settings).ID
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
	repair := rig.Decode[struct{ ID string }](t, s.Call(t, "POST /v1/repairs", `{"kind": "cancel", "event_type": "other.*", `+rig.SinceStart+`}`), http.StatusAccepted)
	rig.Until(t, "the repair to end", func() (string, bool) {
		job := rig.Decode[struct{ Status string }](t, s.Call(t, "GET /v1/repairs/"+repair.ID, ""), http.StatusOK)
		return job.Status, job.Status == "completed"
	})

	recordResponses := func(responses map[string]json.RawMessage, paths ...string) {
		for _, path := range paths {
			responses[path] = rig.Decode[json.RawMessage](t, s.Call(t, "GET "+path, ""), http.StatusOK)
		}
	}
	const endpoints = tenantPath + "/endpoints/"
	for _, paused := range was.Paused[:4] {
		rig.Until(t, "its deliveries to be parked", func() (rig.Backlog, bool) {
			backlog := acme.Endpoint(paused.ID).Backlog
			return backlog, backlog.Count == events
		})
		recordResponses(was.Primary, endpoints+paused.ID)
	}
	recordResponses(was.Primary, endpoints+healthy.ID, endpoints+healthy.ID+"/secret", endpoints+refusing.ID, endpoints+disabled.ID, endpoints+filtered.ID+"/secret",
		tenantPath+"/recoveries/"+recovery.ID, "/v1/repairs", "/v1/keys", "/v1/event-types", "/v1/dead-letters")
	recordResponses(was.Log, tenantPath+"/deliveries")
	for _, d := range acme.Deliveries("endpoint_id=" + healthy.ID) {
		recordResponses(was.Log, tenantPath+"/deliveries/"+d.ID)
	}
	recordResponses(was.Log, tenantPath+"/deliveries/"+acme.AwaitOne("endpoint_id="+retrying).ID)
	was.Log["/v1/dead-letters"] = withoutIDs(t, was.Primary["/v1/dead-letters"])
	return was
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
		{Topic: sourceTopic, Key: []byte("acme"), Value: []byte(`{"ref": "source", "status": "packed", "at": 1772366400, "order": ` + payloads["source"] + `}`)},
	})
	return payloads
}

// withoutIDs drops the dead letter's id, which depends on its position in the dead topic.
func withoutIDs(t *testing.T, list json.RawMessage) json.RawMessage {
	var letters struct {
		Items []map[string]json.RawMessage `json:"items"`
	}
	require.NoError(t, json.Unmarshal(list, &letters))
	require.Len(t, letters.Items, 1)
	delete(letters.Items[0], "id")
	list, err := json.Marshal(letters)
	require.NoError(t, err)
	return list
}
