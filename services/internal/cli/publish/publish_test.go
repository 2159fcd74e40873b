package publish_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/cli/publish"
)

const limit = 1000

// fakeAPI records each event once for each Idempotency-Key.
type fakeAPI struct {
	*httptest.Server
	mu       sync.Mutex
	events   []string
	requests int
	keys     map[string]bool
	// refused are the events that get a problem of their own.
	refused []string
}

// respondFunc can replace the API's response to a whole batch.
type respondFunc func(w http.ResponseWriter, batch []string) (responded bool)

func startAPI(t *testing.T, respond respondFunc) *fakeAPI {
	t.Helper()
	api := &fakeAPI{keys: map[string]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/events/batch", func(w http.ResponseWriter, r *http.Request) {
		batch := api.record(t, r)
		if r.Header.Get("Authorization") != "Bearer key" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if respond == nil || !respond(w, batch) {
			api.accept(w, batch)
		}
	})
	api.Server = httptest.NewServer(mux)
	t.Cleanup(api.Close)
	return api
}

func (a *fakeAPI) record(t *testing.T, r *http.Request) (batch []string) {
	var items []json.RawMessage
	assert.NoError(t, json.NewDecoder(r.Body).Decode(&items)) //nolint:testifylint // A handler must not stop the test.
	for _, item := range items {
		batch = append(batch, string(item))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests++
	if key := r.Header.Get("Idempotency-Key"); !a.keys[key] {
		a.keys[key], a.events = true, append(a.events, batch...)
	}
	return batch
}

func (a *fakeAPI) accept(w http.ResponseWriter, batch []string) {
	items := slices.Repeat([]string{`{"id":"evt_1"}`}, len(batch))
	for i, event := range batch {
		if slices.Contains(a.refused, event) {
			items[i] = `{"problem":{"detail":"the API's own words"}}`
		}
	}
	w.WriteHeader(http.StatusAccepted)
	fmt.Fprintf(w, `{"items":[%s]}`, strings.Join(items, ","))
}

func (a *fakeAPI) config(input string) publish.Config {
	return publish.Config{URL: a.URL + "/", APIKey: "key", MaxEventBytes: limit, Input: strings.NewReader(input), Size: -1}
}

type outcome struct {
	stdout, stderr string
	err            error
	sent           []string
}

func (a *fakeAPI) run(ctx context.Context, config publish.Config) outcome {
	var stdout, stderr strings.Builder
	config.Stdout, config.Stderr = &stdout, &stderr
	err := publish.Run(ctx, config)
	a.mu.Lock()
	defer a.mu.Unlock()
	sent := slices.Clone(a.events)
	a.events = nil
	return outcome{stdout.String(), stderr.String(), err, sent}
}

func order(number int) string {
	return fmt.Sprintf(`{"tenant":"acme","type":"order.paid","data":{"n":%d,"f":1.50,"h":"<b>&"}}`, number)
}

func orders(count int) []string {
	events := make([]string, count)
	for i := range events {
		events[i] = order(i + 1)
	}
	return events
}

func lines(each ...string) string { return strings.Join(each, "\n") }

func problem(status int, when func(batch []string) bool) respondFunc {
	return func(w http.ResponseWriter, batch []string) bool {
		if !when(batch) {
			return false
		}
		http.Error(w, `{"detail":"the API's own words"}`, status)
		return true
	}
}

func TestEveryEventIsSentOnce(t *testing.T) {
	api := startAPI(t, nil)
	got := api.run(t.Context(), api.config(lines(orders(2500)...)))
	require.NoError(t, got.err)
	require.Equal(t, orders(2500), got.sent)
	require.Regexp(t, `^Published 2500 events in .*\.\n$`, got.stdout)
	require.Empty(t, got.stderr, "a progress bar is only for a terminal")
}

func TestRefusalsAreReportedInLineOrder(t *testing.T) {
	api := startAPI(t, nil)
	api.refused = []string{order(1), order(3)}
	got := api.run(t.Context(), api.config(lines(order(1), order(2), order(3), `{"type":"t"}`, order(5))))
	require.EqualError(t, got.err, "3 events could not be published")
	require.Equal(t, "line 1: the API's own words\nline 3: the API's own words\nline 4: tenant: is required\n", got.stderr)
	require.Contains(t, got.stdout, "Published 2 of 5 events")
}

func TestWrongKeyCostsOneRequest(t *testing.T) {
	api := startAPI(t, nil)
	config := api.config(lines(orders(100)...))
	config.APIKey, config.RetryFor = "wrong", time.Hour
	got := api.run(t.Context(), config)
	require.ErrorContains(t, got.err, "stopped at line 1 with no event published: the API refused the key")
	require.Equal(t, 1, api.requests)
}

func TestOutageStopsTheRunAndSaysWhere(t *testing.T) {
	var failed []string
	api := startAPI(t, problem(http.StatusServiceUnavailable, func(batch []string) bool {
		failed = batch
		return slices.Contains(batch, order(1500))
	}))
	got := api.run(t.Context(), api.config(lines(orders(3000)...)))
	before := len(got.sent) - len(failed)
	require.EqualError(t, got.err, fmt.Sprintf("stopped at line %d with %d events published (%d more got no answer and may be too): "+
		"the API cannot take events now: the API's own words", before+1, before, len(failed)))
}

func TestBatchThatIsTooLargeIsSplit(t *testing.T) {
	api := startAPI(t, problem(http.StatusRequestEntityTooLarge, func(batch []string) bool {
		return len(batch) > 3 || slices.Contains(batch, order(7))
	}))
	got := api.run(t.Context(), api.config(lines(orders(20)...)))
	require.Equal(t, "line 7: the request is too large: the API's own words\n", got.stderr)
	require.Contains(t, got.stdout, "Published 19 of 20 events")
}

func TestWrongAddressIsNotRetried(t *testing.T) {
	api := startAPI(t, nil)
	config := api.config(order(1))
	config.URL, config.RetryFor = strings.Replace(config.URL, "http:", "https:", 1), time.Hour
	require.ErrorContains(t, api.run(t.Context(), config).err, "with no event published: cannot reach the API")
}

func TestBadSettingsAreNamed(t *testing.T) {
	api := startAPI(t, nil)
	for want, change := range map[string]func(*publish.Config){
		"--url must be the API's address":                 func(c *publish.Config) { c.URL = "localhost:8080" },
		"answered 404 Not Found; check that --url is the": func(c *publish.Config) { c.URL += "portal" },
		"must be at least 1 byte":                         func(c *publish.Config) { c.MaxEventBytes = 0 },
	} {
		config := api.config(order(1))
		change(&config)
		require.ErrorContains(t, api.run(t.Context(), config).err, want)
	}
}

func TestAResponseThatIsNotTheAPIsBlamesTheURL(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusFound, http.StatusBadRequest} {
		api := startAPI(t, func(w http.ResponseWriter, _ []string) bool {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, `{"items": [{}]}`)
			return true
		})
		err := api.run(t.Context(), api.config(order(1))).err
		require.ErrorContains(t, err, http.StatusText(status)+"; check that --url")
		require.NotContains(t, err.Error(), "the API refused")
	}
}

func TestLostResponseIsRetriedWithTheSameKey(t *testing.T) {
	var tries atomic.Int32
	api := startAPI(t, problem(http.StatusBadGateway, func([]string) bool {
		if tries.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		return tries.Load() == 2
	}))
	config := api.config(lines(orders(2)...))
	config.RetryFor = time.Hour
	got := api.run(t.Context(), config)
	require.NoError(t, got.err)
	require.GreaterOrEqual(t, api.requests, 3)
	require.Equal(t, orders(2), got.sent)
}

func TestRequestThatHungIsSentAgain(t *testing.T) {
	const retryFor = 50 * time.Millisecond
	var tries atomic.Int32
	api := startAPI(t, problem(http.StatusGatewayTimeout, func([]string) bool {
		if tries.Add(1) > 1 {
			return false
		}
		time.Sleep(2 * retryFor)
		return true
	}))
	config := api.config(order(1))
	config.RetryFor = retryFor
	require.NoError(t, api.run(t.Context(), config).err)
}

func TestBatchStaysUnconfirmedAfterALaterRefusal(t *testing.T) {
	var tries atomic.Int32
	api := startAPI(t, func(w http.ResponseWriter, _ []string) bool {
		w.WriteHeader([]int{http.StatusBadGateway, http.StatusNotFound}[tries.Add(1)-1])
		return true
	})
	config := api.config(order(1))
	config.RetryFor = time.Hour
	require.ErrorContains(t, api.run(t.Context(), config).err, "(1 more got no answer and may be too)")
}

func TestReadErrorIsNotTakenForTheEnd(t *testing.T) {
	api := startAPI(t, nil)
	errDisk := errors.New("disk failed")
	config := api.config(lines(order(1), order(2)[:20]))
	config.Input = io.MultiReader(config.Input, iotest.ErrReader(errDisk))
	got := api.run(t.Context(), config)
	require.ErrorIs(t, got.err, errDisk)
	require.Empty(t, got.stderr)
	require.Equal(t, orders(1), got.sent)
}

func TestOpenPipeIsStreamedAndCanBeInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	api := startAPI(t, func(http.ResponseWriter, []string) bool { interrupt(); return false })
	pipe, writer := io.Pipe()
	defer writer.Close()
	config := api.config(order(1) + "\n")
	config.Input = io.MultiReader(config.Input, pipe)

	got := api.run(ctx, config)
	require.ErrorContains(t, got.err, "interrupted")
	require.Equal(t, orders(1), got.sent)
}
