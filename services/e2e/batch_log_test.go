package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestEachDeliveryOfABatchLogsOnlyItsOwnEvent(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, "profiles: {bare: {signature: standard, envelope: raw}}"))
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "stored Alice, Bob and Carol") })
	// Only being full sends this batch.
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "bare"`, `"batch": {"max_events": 3, "max_wait": "1m"}`)
	names := map[string]string{"e1": "Alice", "e2": "Bob", "e3": "Carol"}
	for id, name := range names {
		tenant.Post(tenant.Event("user.created", id, `{"name": "`+name+`"}`))
	}
	sent := receiver.Await(1)[0]
	var elements []json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(sent.Body), &elements))
	require.Len(t, elements, 3)

	for _, listed := range tenant.Await(3, "status=delivered") {
		answer := tenant.Call("GET /deliveries/"+listed.ID, "")
		d := rig.Decode[client.Delivery](t, answer, http.StatusOK)
		require.Len(t, d.Attempts, 1)
		attempt := d.Attempts[0]
		require.NotNil(t, attempt.Batch)
		assert.Equal(t, sent.Header.Get("Webhook-Id"), attempt.Batch.ID)
		assert.Equal(t, 3, attempt.Batch.Size)
		assert.Equal(t, string(elements[attempt.Batch.Index]), attempt.Request.Body)
		assert.Contains(t, attempt.Request.Body, `{"id":"`+d.EventID+`"`)
		assert.Equal(t, sent.Header.Get("Webhook-Signature"), attempt.Request.Headers["Webhook-Signature"])
		assert.Equal(t, "stored ********, ******** and ********", attempt.Response.Body)
		for id, name := range names {
			if id != d.EventID {
				assert.NotContains(t, answer.Body, `\"`+name)
			}
		}
	}

	test := rig.Decode[client.Delivery](t, tenant.Call("POST /endpoints/"+e.ID+"/test", ""), http.StatusOK)
	require.NotNil(t, test.LastAttempt.Batch)
	assert.Equal(t, 1, test.LastAttempt.Batch.Size)
	assert.Equal(t, "["+test.LastAttempt.Request.Body+"]", receiver.Await(2)[1].Body)
	assert.Equal(t, "stored Alice, Bob and Carol", test.LastAttempt.Response.Body)
}
