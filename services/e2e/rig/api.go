package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Response is an HTTP response that has been read.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

var apiClient = &http.Client{Timeout: Timeout, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// Send sends a request unchanged. It does not add the API key.
func Send(tb testing.TB, request *http.Request) Response {
	tb.Helper()
	return send(tb, apiClient, request)
}

func send(tb testing.TB, client *http.Client, request *http.Request) Response {
	tb.Helper()
	response, err := client.Do(request)
	require.NoError(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(tb, err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

// NewRequest takes a route such as "GET /v1/dead-letters".
func NewRequest(tb testing.TB, base, route, body string) *http.Request {
	tb.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(tb.Context(), method, base+path, strings.NewReader(body))
	require.NoError(tb, err)
	// This is the type that curl -d and HTML forms send.
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

// Call makes a request to the API with the root key.
func (s *System) Call(tb testing.TB, route, body string) Response {
	tb.Helper()
	return s.CallWithKey(tb, APIKey, route, body)
}

// CallWithKey makes a request to the API with the given key.
func (s *System) CallWithKey(tb testing.TB, key, route, body string) Response {
	tb.Helper()
	request := NewRequest(tb, s.API, route, body)
	request.Header.Set("Authorization", "Bearer "+key)
	return Send(tb, request)
}

// Decode requires the status, and reads the body.
func Decode[T any](tb testing.TB, answer Response, status int) (value T) {
	tb.Helper()
	require.Equal(tb, status, answer.Status, answer.Body)
	require.NoError(tb, json.Unmarshal([]byte(answer.Body), &value))
	return value
}

// ProblemDetail requires a problem with the status, and returns its detail.
func ProblemDetail(tb testing.TB, answer Response, status int) string {
	tb.Helper()
	problem := Decode[struct{ Detail string }](tb, answer, status)
	require.Equal(tb, "application/problem+json", answer.Header.Get("Content-Type"))
	return problem.Detail
}

// AwaitDeadLetters waits until there are exactly count dead letters, and returns them.
func (s *System) AwaitDeadLetters(tb testing.TB, count int) []DeadLetter {
	tb.Helper()
	return Until(tb, fmt.Sprintf("%d dead letters", count), func() ([]DeadLetter, bool) {
		letters := Decode[List[DeadLetter]](tb, s.Call(tb, "GET /v1/dead-letters", ""), http.StatusOK).Items
		return letters, len(letters) == count
	})
}
