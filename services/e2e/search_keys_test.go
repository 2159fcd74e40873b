package e2e_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/pkg/producer"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestSearchKeysComeInByEveryRoute(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, api, receiver := s.NewTenant(t), connect(t, s), rig.NewReceiver(t, http.StatusOK)
	tenant.CreateEndpoint(receiver.URL)
	keyed := func(route string) string { return tenant.KeyedEvent("order.paid", route, "1", "key-"+route) }

	s.Produce(t, keyed("topic"), tenant.KeyedEvent("order.paid", "nul", "1", "a\x00"))
	require.Equal(t, http.StatusAccepted, s.Call(t, "POST /v1/events/batch", "["+keyed("batch")+"]").Status)
	tenant.Post(`{"specversion": "1.0", "tenant": "` + tenant.Name + `", "type": "order.paid", "id": "cloud", "searchkeys": "key-cloud"}`)
	require.Zero(t, rig.Command(t, strings.NewReader(keyed("file")), "publish", "--url="+s.API, "--api-key="+rig.APIKey).Status)
	events, err := producer.New(producer.Config{Brokers: s.Kafka, TopicPrefix: s.Prefix})
	require.NoError(t, err)
	defer events.Close()
	must(events.Publish(t.Context(), producer.Event{
		Tenant: tenant.Name, Type: "order.paid", ID: "producer", Data: []byte("1"), SearchKeys: []string{"", "key-producer"},
	}))(t)
	e := client.Event{Tenant: tenant.Name, Type: "order.paid", ID: "client", Data: json.RawMessage("1"), SearchKeys: []string{"key-client"}}
	for range 2 {
		must(api.Publish(t.Context(), e, client.PublishOptions{IdempotencyKey: "once"}))(t)
	}

	for _, d := range tenant.Await(6, "status=delivered") {
		assert.Equal(t, []string{"key-" + d.EventID}, d.SearchKeys)
	}
	for _, request := range receiver.Requests() {
		assert.NotContains(t, request.Body, "key-")
	}
	assert.Equal(t, "search_keys: key 1 contains a NUL character", s.AwaitDeadLetters(t, 1)[0].Reason)

	e.SearchKeys = []string{"another"}
	_, err = api.Publish(t.Context(), e, client.PublishOptions{IdempotencyKey: "once"})
	require.ErrorContains(t, err, "with another body")
	tooMany := tenant.KeyedEvent("order.paid", "many", "1", eventIDs(11)...)
	assert.Equal(t, "search_keys: has 11 keys; the limit is 10", rig.ProblemDetail(t, s.Call(t, "POST /v1/events", tooMany), http.StatusUnprocessableEntity))
}
