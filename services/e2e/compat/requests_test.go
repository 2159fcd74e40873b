package compat_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// variableHeaders have values that change with the time or the version.
var variableHeaders = []string{"User-Agent", "Webhook-Signature", "Webhook-Timestamp", "X-Acme-Signature", "X-Localoy-Signature", "X-Nexor-Signature"}

// request is a webhook on the wire.
type request struct {
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

func requestOf(got rig.ReceivedRequest) request {
	r := request{Headers: map[string]string{}, Body: got.Body}
	for name := range got.Header {
		// A batch's id depends on the endpoint.
		if r.Headers[name] = got.Header.Get(name); slices.Contains(variableHeaders, name) || strings.HasPrefix(r.Headers[name], "bat_") {
			r.Headers[name] = "*"
		}
	}
	return r
}

// matches allows further headers.
func (r request) matches(got rig.ReceivedRequest) bool {
	now := requestOf(got)
	for name, value := range r.Headers {
		if now.Headers[name] != value {
			return false
		}
	}
	return now.Body == r.Body
}

func awaitRequests(t *testing.T, receiver *rig.Receiver, due []request) {
	t.Helper()
	for _, r := range due {
		rig.Until(t, fmt.Sprintf("the request %+v", r), func() ([]rig.ReceivedRequest, bool) {
			arrived := receiver.Requests()
			return arrived, slices.ContainsFunc(arrived, r.matches)
		})
	}
}

// awaitDue also requires the recorded order, if the endpoint is ordered.
func awaitDue(t *testing.T, receiver *rig.Receiver, paused pausedEndpoint) {
	t.Helper()
	require.NotEmpty(t, paused.Due)
	awaitRequests(t, receiver, paused.Due)
	if paused.Ordered {
		for i, got := range receiver.Requests()[:len(paused.Due)] {
			assert.Equal(t, paused.Due[i].Body, got.Body, "request %d", i)
		}
	}
}

// pulledItem is what a pull endpoint hands out.
type pulledItem struct {
	Receipt string `json:"receipt"`
	Body    string `json:"body"`
}

func (q pullQueue) call(t *testing.T, s *rig.System, action, body string) rig.Response {
	t.Helper()
	return s.CallWithKey(t, q.Token, "POST /v1/pull/"+q.ID+"/"+action, body)
}

func (q pullQueue) receiveOne(t *testing.T, s *rig.System) pulledItem {
	t.Helper()
	items := rig.Decode[rig.List[pulledItem]](t, q.call(t, s, "receive", `{"wait": "60s", "lease": "12h"}`), http.StatusOK).Items
	require.Len(t, items, 1)
	return items[0]
}

// resume points a paused endpoint at a new receiver, because its own is long gone. Stored header values do not follow it there.
// It returns once the deliveries that waited are delivered.
func resume(t *testing.T, s *rig.System, paused pausedEndpoint) *rig.Receiver {
	t.Helper()
	receiver, tenant := rig.NewReceiver(t, http.StatusOK), s.Tenant(t, paused.tenant())
	waiting := len(tenant.Deliveries("status=pending&endpoint_id=" + paused.ID))
	require.Positive(t, waiting)
	var settings struct{ Headers json.RawMessage }
	settings.Headers = []byte("null")
	require.NoError(t, json.Unmarshal(paused.Settings, &settings))
	tenant.Patch(paused.ID, fmt.Sprintf(`{"url": %q, "headers": %s}`, receiver.URL, settings.Headers))
	tenant.Switch(paused.ID, "resume")
	tenant.Await(waiting, "status=delivered&endpoint_id="+paused.ID)
	return receiver
}
