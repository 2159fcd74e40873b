package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

type pullEndpoint struct {
	ID, Secret string
	URL        string `json:"pull_url"`
	Token      string `json:"pull_token"`
}

func newPullEndpoint(t *testing.T, tenant *rig.Tenant, members string) (pullEndpoint, *client.Puller) {
	t.Helper()
	e := rig.Decode[pullEndpoint](t, tenant.Call("POST /endpoints", `{"kind": "pull"`+members+`}`), http.StatusCreated)
	return e, must(client.NewPuller(client.PullConfig{URL: e.URL, Token: e.Token}))(t)
}

func awaitPulled(t *testing.T, puller *client.Puller) client.PulledItem {
	t.Helper()
	return rig.Until(t, "a pulled item", func() ([]client.PulledItem, bool) {
		items := must(puller.Receive(t.Context(), client.ReceiveOptions{Max: 1, Wait: 10 * time.Second, Lease: time.Hour}))(t)
		return items, len(items) == 1
	})[0]
}

func TestPullEndpoints(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t, "--portal-listen=127.0.0.1:0"), aConsumerPullsEventsAndTests, pullRefusesWhatIsWrong, listenPullsAndForwardsInOrder)
}

func aConsumerPullsEventsAndTests(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e, puller := newPullEndpoint(t, tenant, "")
	require.NotContains(t, e.URL, s.API, "it is the portal's address")
	tenant.Post(tenant.Event("order.paid", "one", `{"note": "<ü>\u2028", "total": 12345678901234567890}`))
	item := awaitPulled(t, puller)
	require.NoError(t, signature.VerifyTimestamped(item.Header(), "X-Localoy-Signature", []byte(item.Body), e.Secret))

	ack := s.CallWithKey(t, e.Token, "POST /v1/pull/"+e.ID+"/ack", `{"receipts": ["`+item.Receipt+`"]}`)
	assert.JSONEq(t, `{"acknowledged": 1}`, ack.Body)
	logged := tenant.AwaitOne("status=delivered")
	require.Len(t, logged.Attempts, 1)
	assert.Equal(t, rig.Message{Headers: item.Headers, Body: item.Body}, logged.Attempts[0].Request)
	assert.JSONEq(t, `{"items": []}`, s.CallWithKey(t, e.Token, "POST /v1/pull/"+e.ID+"/receive", "").Body)
	assert.JSONEq(t, `{"items": []}`, s.CallWithKey(t, e.Token, "POST /v1/pull/"+e.ID+"/receive", `{"wait": 0.05, "lease": 1.5}`).Body)

	test := rig.Decode[rig.Delivery](t, tenant.Call("POST /endpoints/"+e.ID+"/test", ""), http.StatusOK)
	assert.Equal(t, "pending", test.Status)
	item = awaitPulled(t, puller)
	assert.Equal(t, "true", item.Headers["X-Localoy-Delivery-Test"])
	assert.Equal(t, 1, must(puller.Ack(t.Context(), item.Receipt))(t))
	assert.True(t, rig.Until(t, "the test to be delivered", func() (rig.Delivery, bool) {
		d := tenant.Delivery(test.ID)
		return d, d.Status == "delivered"
	}).Test)

	tenant.Replay(logged.ID)
	assert.Equal(t, "one", awaitPulled(t, puller).Headers["X-Localoy-Event-Id"])
	assert.NotContains(t, s.Output(), e.Token)
}

func pullRefusesWhatIsWrong(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e, _ := newPullEndpoint(t, tenant, "")
	receive, ack := "POST /v1/pull/"+e.ID+"/receive", "POST /v1/pull/"+e.ID+"/ack"
	rig.ProblemDetail(t, s.Call(t, receive, ""), http.StatusUnauthorized)
	rig.ProblemDetail(t, s.Call(t, ack, `{"receipts": []}`), http.StatusUnauthorized)
	rig.ProblemDetail(t, s.CallWithKey(t, e.Token, "GET /v1/tenants/"+tenant.Name+"/endpoints", ""), http.StatusUnauthorized)
	rig.ProblemDetail(t, s.CallWithKey(t, e.Token, "GET /v1/pull/"+e.ID+"/receive", ""), http.StatusMethodNotAllowed)
	rig.ProblemDetail(t, s.CallWithKey(t, e.Token, receive, strings.Repeat(" ", 2000)), http.StatusRequestEntityTooLarge)
	for body, want := range map[string]string{
		`{"max": 0}`: "max: must be from 1", `{"wait": 61}`: "wait: must be from 0", `{"lease": "soon"}`: "lease: must be a number",
		`{"lease": 0}`: "lease: must be from 1", `{"limit": 1}`: "limit: unexpected",
	} {
		assert.Contains(t, rig.ProblemDetail(t, s.CallWithKey(t, e.Token, receive, body), http.StatusUnprocessableEntity), want)
	}
	assert.Contains(t, rig.ProblemDetail(t, s.CallWithKey(t, e.Token, ack, `{"receipts": ["x"]}`), http.StatusUnprocessableEntity), "receipts[0]")

	rotated := rig.Decode[pullEndpoint](t, tenant.Call("POST /endpoints/"+e.ID+"/rotate-pull-token", ""), http.StatusOK)
	rig.ProblemDetail(t, s.CallWithKey(t, e.Token, receive, ""), http.StatusUnauthorized)
	assert.Equal(t, http.StatusOK, s.CallWithKey(t, rotated.Token, receive, "").Status)
}

func listenPullsAndForwardsInOrder(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	e, _ := newPullEndpoint(t, tenant, `, "ordered": true`)
	receiver := rig.NewReceiver(t, http.StatusOK)
	p := rig.LaunchAsync(t, "listen", "--pull="+e.URL, "--token="+e.Token, "--forward-to="+receiver.URL, "--lease=1h")
	for _, id := range eventIDs(5) {
		tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "order.paid", "id": %q, "ordering_key": "k", "data": 1}`, tenant.Name, id))
	}
	tenant.Await(5, "status=delivered")
	p.Stop()
	var arrived []string
	for _, request := range receiver.Requests() {
		require.NoError(t, signature.VerifyTimestamped(request.Header, "X-Localoy-Signature", []byte(request.Body), e.Secret))
		arrived = append(arrived, request.Header.Get("X-Localoy-Event-Id"))
	}
	assert.Equal(t, eventIDs(5), arrived)
	assert.NotContains(t, p.Output(), e.Token)
}
