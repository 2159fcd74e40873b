package client_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
)

func connect(t *testing.T, out http.HandlerFunc) *client.Client {
	t.Helper()
	server := httptest.NewServer(out)
	t.Cleanup(server.Close)
	api, err := client.New(client.Config{URL: server.URL + "/", APIKey: "key"})
	require.NoError(t, err)
	return api
}

func TestBadArgumentsAreNeverSent(t *testing.T) {
	api := connect(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("sent %s", r.URL) })
	for _, id := range []string{"", "..", "../.."} {
		require.ErrorContains(t, api.DeleteEndpoint(t.Context(), "acme", id), "is not a tenant or an id")
	}
	_, err := api.PublishBatch(t.Context(), []client.Event{{Data: []byte("1")}, {Data: []byte(`1, "tenant": "other"`)}}, client.PublishOptions{})
	require.ErrorContains(t, err, "events[1]: data: ")

	_, err = client.New(client.Config{URL: "localhost:8080", APIKey: "key"})
	require.ErrorContains(t, err, "URL must be")
}

func TestARedirectIsAProblemAndEndsAList(t *testing.T) {
	api := connect(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) })
	var statuses []int
	for _, err := range api.EventTypes(t.Context(), "acme") {
		problem, ok := errors.AsType[*client.Problem](err)
		require.True(t, ok, err)
		statuses = append(statuses, problem.Status)
	}
	assert.Equal(t, []int{http.StatusFound}, statuses)
}

func TestASuccessFromAnotherServerIsAnError(t *testing.T) {
	api := connect(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"status": "ok"}`)) })
	e := client.Event{Tenant: "acme", Type: "order.paid", Data: []byte("1")}
	_, err := api.Publish(t.Context(), e, client.PublishOptions{})
	require.ErrorContains(t, err, "the answer is not the API's")
	_, err = api.PublishBatch(t.Context(), []client.Event{e}, client.PublishOptions{})
	require.ErrorContains(t, err, "the answer is not the API's")
}

func TestASearchGoesOnPastEmptyPages(t *testing.T) {
	pages := map[string]string{
		"":  `{"items": [], "next_cursor": "a", "stopped_early": true}`,
		"a": `{"items": [], "next_cursor": "b", "stopped_early": true}`,
		"b": `{"items": [{"id": "found"}], "next_cursor": null}`,
	}
	api := connect(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "#1042 & more", r.URL.Query().Get("q"))
		_, _ = io.WriteString(w, pages[r.URL.Query().Get("cursor")])
	})
	var found []string
	for d, err := range api.SearchDeliveries(t.Context(), client.DeliveryFilter{Query: "#1042 & more"}) {
		require.NoError(t, err)
		found = append(found, d.ID)
	}
	assert.Equal(t, []string{"found"}, found)
}

func TestAnErrorDoesNotRepeatASearch(t *testing.T) {
	api := connect(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	var failure error
	for _, err := range api.Deliveries(t.Context(), "acme", client.DeliveryFilter{Query: "kimberley"}) {
		failure = err
	}
	require.ErrorContains(t, failure, "/v1/tenants/acme/deliveries")
	assert.NotContains(t, failure.Error(), "kimberley")
}
