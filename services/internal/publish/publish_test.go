package publish_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/publish"
)

const limit = 1000

// fakeAPI records each event. It accepts those that answer leaves alone.
type fakeAPI struct {
	*httptest.Server
	mu     sync.Mutex
	events []string
}

type answerFunc func(w http.ResponseWriter, event string) (answered bool)

func startAPI(t *testing.T, answer answerFunc) *fakeAPI {
	t.Helper()
	api := new(fakeAPI)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/events", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		api.mu.Lock()
		api.events = append(api.events, string(body))
		api.mu.Unlock()
		switch {
		case r.Header.Get("Authorization") != "Bearer key":
			w.WriteHeader(http.StatusUnauthorized)
		case r.Header.Get("Content-Type") != "application/json":
			w.WriteHeader(http.StatusUnsupportedMediaType)
		case answer == nil || !answer(w, string(body)):
			w.WriteHeader(http.StatusAccepted)
		}
	})
	api.Server = httptest.NewServer(mux)
	t.Cleanup(api.Close)
	return api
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

func problem(status int, on ...string) answerFunc {
	return func(w http.ResponseWriter, event string) bool {
		if !slices.Contains(on, event) {
			return false
		}
		http.Error(w, `{"detail":"the API's own words"}`, status)
		return true
	}
}

func TestEveryEventIsSentOnce(t *testing.T) {
	api := startAPI(t, nil)
	got := api.run(t.Context(), api.config(lines(orders(300)...)))
	require.NoError(t, got.err)
	require.ElementsMatch(t, orders(300), got.sent)
	require.Regexp(t, `^Published 300 events in .*\.\n$`, got.stdout)
	require.Empty(t, got.stderr, "a progress bar is only for a terminal")
}

func TestRefusalsAreReportedInLineOrder(t *testing.T) {
	api := startAPI(t, problem(http.StatusUnprocessableEntity, order(1), order(3)))
	got := api.run(t.Context(), api.config(lines(order(1), order(2), order(3), `{"type":"t"}`, order(5))))
	require.EqualError(t, got.err, "3 events could not be published")
	require.Equal(t, "line 1: the API's own words\nline 3: the API's own words\nline 4: tenant: is required\n", got.stderr)
	require.Contains(t, got.stdout, "Published 2 of 5 events")
}

func TestWrongKeyCostsOneRequest(t *testing.T) {
	api := startAPI(t, nil)
	config := api.config(lines(orders(100)...))
	config.APIKey = "wrong"
	got := api.run(t.Context(), config)
	require.ErrorContains(t, got.err, "stopped at line 1 with no event published: the API refused the key")
	require.Len(t, got.sent, 1)
}

func TestOutageStopsTheRunAndSaysWhere(t *testing.T) {
	api := startAPI(t, problem(http.StatusServiceUnavailable, order(3)))
	got := api.run(t.Context(), api.config(lines(orders(500)...)))
	require.ErrorContains(t, got.err, "stopped at line 3 with 2 events published (up to 65 more")
	require.ErrorContains(t, got.err, "the API's own words")
	require.LessOrEqual(t, len(got.sent), 2+65)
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

func TestLostAnswerIsNotSentAgain(t *testing.T) {
	api := startAPI(t, func(_ http.ResponseWriter, event string) bool {
		if event == order(2) {
			panic(http.ErrAbortHandler)
		}
		return false
	})
	got := api.run(t.Context(), api.config(lines(orders(2)...)))
	require.ErrorContains(t, got.err, "stopped at line 2 with 1 event published")
	require.ErrorContains(t, got.err, "cannot reach the API")
	require.Equal(t, orders(2), got.sent)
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
	api := startAPI(t, func(http.ResponseWriter, string) bool { interrupt(); return false })
	pipe, writer := io.Pipe()
	defer writer.Close()
	config := api.config(order(1) + "\n")
	config.Input = io.MultiReader(config.Input, pipe)

	got := api.run(ctx, config)
	require.ErrorContains(t, got.err, "interrupted")
	require.Equal(t, orders(1), got.sent)
}
