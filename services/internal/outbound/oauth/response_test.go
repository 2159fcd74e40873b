package oauth

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

func clientOf(post func(Request) (Response, error)) Client {
	return Client{Settings: &credentials.OAuth2{ClientID: "shop", ClientSecret: "a+b"}, Post: post, Quote: strings.Clone}
}

func answering(status int, body string) Client {
	return clientOf(func(Request) (Response, error) { return Response{Status: status, Body: []byte(body)}, nil })
}

func TestTokensAreReadAsServersWriteThem(t *testing.T) {
	for body, lifetime := range map[string]time.Duration{
		`{"access_token": "abc", "token_type": "Bearer", "expires_in": 3600}`:        time.Hour,
		`{"access_token": "abc", "token_type": "bearer", "expires_in": "3600"}`:      time.Hour,
		`{"access_token": "abc", "token_type": "BearerToken", "expires_in": 3600.0}`: time.Hour,
		"\ufeff" + `{"access_token": "Bearer abc", "scope": ["a"], "error": null}`:   assumedLifetime,
		`{"access_token": "abc", "expires_in": null}`:                                assumedLifetime,
		`{"access_token": "abc", "expires_in": -1}`:                                  assumedLifetime,
		`{"access_token": "abc", "expires_in": "NaN"}`:                               assumedLifetime,
		`{"access_token": "abc", "expires_in": 1e30}`:                                maxLifetime,
		"access_token=abc&token_type=bearer&expires_in=3600\n":                       time.Hour,
	} {
		now := time.Now()
		token, problem := parseResponse([]byte(body)).token(Response{Status: http.StatusOK}, now)
		require.Empty(t, problem, body)
		assert.Equal(t, newToken("abc", now, lifetime), token, body)
	}
}

func TestAnswersWithoutATokenAreExplained(t *testing.T) {
	for want, client := range map[string]Client{
		"401 Unauthorized (invalid_client: Who?): check the client id": answering(401, `{"error": "invalid_client", "error_description": "Who?"}`),
		"(invalid_scope): check the scopes":                            answering(400, `{"error": "invalid_scope"}`),
		"200 OK (bad_code): check the client id":                       answering(200, "error=bad_code"),
		"403 Forbidden: check":                                         answering(403, `{"error": {"code": 7}}`),
		"503 Service Unavailable.":                                     answering(503, "<html>hunter2</html>"),
		"500 Internal Server Error (lost ).":                           answering(500, `{"access_token": "hunter2", "error": "lost hunter2"}`),
		"Redirects are not followed":                                   answering(307, ""),
		"with no access_token":                                         answering(200, `{"token": "hunter2"}`),
		"with more than 128 KiB":                                       answering(200, "access_token=hunter2&x="+strings.Repeat("a", MaxResponseBytes)),
		"a token of more than 16 KiB":                                  answering(200, "access_token="+strings.Repeat("hunter2", 3000)),
		"cannot be sent in a header":                                   answering(200, `{"access_token": "hunter2\r\nX: y"}`),
		"only bearer tokens":                                           answering(200, `{"access_token": "hunter2", "token_type": "DPoP"}`),
	} {
		_, _, err := client.fetch(time.Time{}, inBasic)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestTheLoginThatWorksIsFoundAndKept(t *testing.T) {
	for tries, accepted := range []Request{
		{Authorization: "Basic c2hvcDphJTJCYg==", Form: "grant_type=client_credentials"},
		{Form: "client_id=shop&client_secret=a%2Bb&grant_type=client_credentials"},
		{Authorization: "Basic c2hvcDphK2I=", Form: "grant_type=client_credentials"},
	} {
		refusals := 0
		client := clientOf(func(r Request) (Response, error) {
			if r != accepted {
				refusals++
				return Response{Status: http.StatusUnauthorized}, nil
			}
			return Response{Status: http.StatusOK, Body: []byte("access_token=abc")}, nil
		})
		_, known, err := client.fetch(time.Time{}, inBasic)
		require.NoError(t, err)
		_, _, err = client.fetch(time.Time{}, known)
		require.NoError(t, err)
		assert.Equal(t, tries, refusals)
	}
}

func TestTheCacheIsBoundedInBytes(t *testing.T) {
	cache, client := NewCache(), answering(200, "access_token="+strings.Repeat("a", maxTokenBytes))
	sourceOf := func(number int) *Source {
		return cache.Source(credentials.Credentials{URL: strings.Repeat("u", number), OAuth2: client.Settings})
	}
	first, busy := sourceOf(0), sourceOf(1)
	for number := range maxCacheBytes / maxTokenBytes {
		_, err := sourceOf(number+2).Token(t.Context(), Attempt{Deadline: time.Now().Add(time.Hour), Client: client})
		require.NoError(t, err)
		require.Same(t, busy, sourceOf(1))
	}
	assert.LessOrEqual(t, cache.bytes, maxCacheBytes)
	assert.NotSame(t, first, sourceOf(0))
}
