package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

type batchResult struct {
	Refused int
	Items   []struct {
		ID      string
		Problem struct {
			Status int
			Detail string
		}
	}
}

func TestBatchesAndIdempotency(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t), aBatchHasAResultForEachEvent, aBatchHasLimits, aRepeatedKeyPublishesOnce)
}

func postEvents(t *testing.T, s *rig.System, path, apiKey, idempotencyKey, body string) rig.Response {
	t.Helper()
	request := rig.NewRequest(t, s.API, "POST /v1/events"+path, body)
	request.Header.Set("Authorization", "Bearer "+apiKey)
	request.Header.Set("Idempotency-Key", idempotencyKey)
	return rig.Send(t, request)
}

func publishingKey(t *testing.T, s *rig.System, tenant *rig.Tenant) string {
	t.Helper()
	response := s.Call(t, "POST /v1/keys", `{"name": "shop", "scopes": ["publish"], "tenant": "`+tenant.Name+`"}`)
	return rig.Decode[struct{ Key string }](t, response, http.StatusCreated).Key
}

func aBatchHasAResultForEachEvent(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	key, good := publishingKey(t, s, tenant), tenant.Event("paid", "", fragileData)
	body := "[" + strings.Join([]string{
		good, tenant.Event("a b", "", "1"), s.NewTenant(t).Event("paid", "", "1"), tenant.Event("paid", "", `"`+strings.Repeat("x", 1<<20)+`"`), good,
	}, ",\n") + "]"
	result := rig.Decode[batchResult](t, postEvents(t, s, "/batch", key, "k", body), http.StatusAccepted)
	require.Len(t, result.Items, 5)
	assert.Equal(t, 3, result.Refused)
	assert.Contains(t, result.Items[1].Problem.Detail, "type: ")
	assert.Equal(t, http.StatusForbidden, result.Items[2].Problem.Status)
	assert.Contains(t, result.Items[3].Problem.Detail, "--max-event-bytes")
	assert.NotEqual(t, result.Items[0].ID, result.Items[4].ID)
	assert.Equal(t, result, rig.Decode[batchResult](t, postEvents(t, s, "/batch", key, "k", body), http.StatusAccepted))

	assert.Equal(t, fragileData, tenant.AwaitOne("event_id="+result.Items[4].ID).Payload)
	tenant.Await(2, "status=delivered")
}

func aBatchHasLimits(t *testing.T, s *rig.System, _ *rig.Tenant) {
	post := func(body string) rig.Response { return s.Call(t, "POST /v1/events/batch", body) }
	assert.Contains(t, rig.ProblemDetail(t, post("["+strings.Repeat("{},", 1000)+"{}]"), http.StatusBadRequest), "the limit is 1000")
	assert.Contains(t, rig.ProblemDetail(t, post("{}"), http.StatusBadRequest), "array")
	full := "[" + strings.Repeat(" ", 4<<20-2) + "]"
	assert.JSONEq(t, `{"items": [], "refused": 0}`, post(full).Body)
	assert.Contains(t, rig.ProblemDetail(t, post(full+" "), http.StatusRequestEntityTooLarge), "4194304")
}

func aRepeatedKeyPublishesOnce(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	other := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	other.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	post := func(apiKey, event string) string {
		return rig.Decode[struct{ ID string }](t, postEvents(t, s, "", apiKey, "order-1", event), http.StatusAccepted).ID
	}
	event := tenant.Event("paid", "", "1")
	rig.ProblemDetail(t, postEvents(t, s, "", rig.APIKey, "order-1", tenant.Event("", "", "1")), http.StatusUnprocessableEntity)
	id := post(rig.APIKey, event)
	assert.Regexp(t, `^evt_\w{27}$`, id)
	assert.Equal(t, id, post(rig.APIKey, event))
	changed := postEvents(t, s, "", rig.APIKey, "order-1", tenant.Event("paid", "", "2"))
	assert.Contains(t, rig.ProblemDetail(t, changed, http.StatusUnprocessableEntity), "Idempotency-Key: ")

	assert.NotEqual(t, id, post(publishingKey(t, s, tenant), event))
	post(rig.APIKey, other.Event("paid", "", "1"))
	other.Await(1, "status=delivered")
	tenant.Await(2, "status=delivered")
}
