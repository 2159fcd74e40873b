package listen

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
)

// pullFrom runs Pull against a server that gives the responses in turn: a status, or a body. It returns the calls that both servers got.
func pullFrom(t *testing.T, responses ...string) (calls []string, messages string, err error) {
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		call, response := path.Base(r.URL.Path), responses[0]
		if call != "receive" {
			call += " " + r.Header.Get("X-Signature") + string(body)
		} else {
			assert.Contains(t, string(body), `"max":1,`, "each item has a whole lease")
		}
		calls, responses = append(calls, call), responses[1:]
		var status int
		if json.Unmarshal([]byte(response), &status) == nil {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		} else {
			fmt.Fprint(w, response)
		}
	}))
	defer server.Close()
	puller, err := client.NewPuller(client.PullConfig{URL: server.URL + "/v1/pull/ep_1/receive", Token: "the-token"})
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var out strings.Builder
	err = Pull(ctx, PullConfig{Config: Config{Out: &out}, Puller: puller, ForwardTo: server.URL + "/hook?key=hidden", Lease: time.Hour, Messages: &out})
	return calls, out.String(), err
}

func TestPullAcknowledgesOnlyA2xxAndOutlastsFailures(t *testing.T) {
	item := func(id string) string {
		return `{"items": [{"receipt": "` + id + `", "headers": {"X-Signature": "signed "}, "body": "` + id + `"}]}`
	}
	calls, messages, err := pullFrom(t,
		"503", item("a"), "500", item("b"), "302", item("c"), "204", "502", `{"acknowledged": 1}`,
		"404", "401")
	assert.Equal(t, []string{
		"receive", "receive", "hook signeda", "receive", "hook signedb", "receive", "hook signedc",
		`ack {"receipts":["c"]}`, `ack {"receipts":["c"]}`, "receive", "receive",
	}, calls)
	require.ErrorContains(t, err, "--token is not this endpoint's pull token")
	assert.Contains(t, messages, "Cannot acknowledge: Bad Gateway (502)")
	assert.Equal(t, 2, strings.Count(messages, "not acknowledged"))
	assert.NotContains(t, messages, "hidden")
	assert.NotContains(t, messages, "the-token")
}

func TestPullStopsAtAURLThatNeverWorked(t *testing.T) {
	_, _, err := pullFrom(t, "404")
	require.ErrorContains(t, err, "--pull answered with status 404")
}

func TestAnItemWaitsForAServerThatIsNotRunningYet(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
	defer server.Close()
	var refusals atomic.Int32
	refusing := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
		if refusals.Add(-1) >= 0 {
			return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
		}
		return net.Dial(network, address)
	}}}
	var messages strings.Builder
	p := &puller{PullConfig: PullConfig{ForwardTo: server.URL, Lease: time.Hour, Messages: &messages}, forwarder: refusing}

	refusals.Store(2)
	status, err := p.forward(t.Context(), client.PulledItem{})
	require.NoError(t, err)
	assert.Equal(t, http.StatusAccepted, status)
	assert.Equal(t, 1, strings.Count(messages.String(), "Is your server running?"))

	refusals.Store(1)
	p.Lease = redialPause / 2
	_, err = p.forward(t.Context(), client.PulledItem{})
	require.Error(t, err, "after its lease, another consumer may have it")
}
