package kafkaauth

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/sasl"
)

func mechanismOf(t *testing.T, config Config) sasl.Mechanism {
	mechanism, err := config.mechanism(t.Context())
	require.NoError(t, err)
	return mechanism
}

// firstMessage is the first SASL message that a broker would get. Nothing is dialled.
func firstMessage(t *testing.T, mechanism sasl.Mechanism) string {
	_, message, err := mechanism.Authenticate(t.Context(), "b-1.example.kafka.eu-west-1.amazonaws.com:9098")
	require.NoError(t, err)
	return string(message)
}

func withIssuer(t *testing.T, handler http.HandlerFunc) Config {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		handler(w, request)
	}))
	t.Cleanup(issuer.Close)
	return Config{SASL: OAuthBearer, OAuth: OAuth{TokenURL: issuer.URL, ClientID: "me", ClientSecret: "hunter2"}}
}

func TestContradictionsAreRefused(t *testing.T) {
	for cause, config := range map[string]Config{
		`not "gssapi"`:                 {SASL: "gssapi"},
		"needs --kafka-username":       {SASL: "SCRAM-SHA-512", Password: "hunter2"},
		"need --kafka-sasl to be":      {Username: "me", Password: "hunter2"},
		"need --kafka-sasl=oauthb":     {SASL: Plain, OAuth: OAuth{ClientSecret: "hunter2"}},
		"needs either":                 {SASL: OAuthBearer},
		"--kafka-oauth-token-file alo": {SASL: OAuthBearer, OAuth: OAuth{TokenFile: "token", ClientID: "me"}},
		"--kafka-oauth-token-file: op": {SASL: OAuthBearer, OAuth: OAuth{TokenFile: filepath.Join(t.TempDir(), "gone")}},
		"--kafka-oauth-token-url must": {SASL: OAuthBearer, OAuth: OAuth{TokenURL: "login", ClientID: "me", ClientSecret: "hunter2"}},
		"--kafka-oauth-extensions":     {SASL: OAuthBearer, OAuth: OAuth{Extensions: map[string]string{"auth": "hunter2"}}},
	} {
		_, err := config.Options(t.Context())
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestATokenIsKeptUntilItIsAboutToExpire(t *testing.T) {
	var issued atomic.Int32
	config := withIssuer(t, func(w http.ResponseWriter, request *http.Request) {
		assert.Equal(t, "read write", request.FormValue("scope"))
		assert.Equal(t, "kafka", request.FormValue("audience"))
		number := issued.Add(1)
		fmt.Fprintf(w, `{"access_token": "token-%d", "expires_in": %d}`, number, map[int32]int{1: 30, 2: 3600}[number])
	})
	config.OAuth.Scopes, config.OAuth.Audience = []string{"read", "write"}, "kafka"
	config.OAuth.Extensions = map[string]string{"logicalCluster": "lkc-1"}
	mechanism := mechanismOf(t, config)
	assert.Equal(t, "n,,\x01auth=Bearer token-1\x01logicalCluster=lkc-1\x01\x01", firstMessage(t, mechanism))
	assert.Contains(t, firstMessage(t, mechanism), "token-2")
	assert.Contains(t, firstMessage(t, mechanism), "token-2")
}

func TestAnIssuersRefusalIsNotQuoted(t *testing.T) {
	config := withIssuer(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"error": "invalid_client", "error_description": "hunter2 is wrong"}`)
	})
	_, _, err := mechanismOf(t, config).Authenticate(t.Context(), "")
	assert.EqualError(t, config.Explain(err), "get credentials for Kafka: the token URL answered 401 invalid_client; check the --kafka-oauth flags")
}

func TestATokenFileIsReadForEachSignIn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(path, []byte("first\n"), 0o600))
	mechanism := mechanismOf(t, Config{SASL: OAuthBearer, OAuth: OAuth{TokenFile: path}})
	assert.Contains(t, firstMessage(t, mechanism), "Bearer first\x01")
	require.NoError(t, os.WriteFile(path, []byte("second"), 0o600))
	assert.Contains(t, firstMessage(t, mechanism), "Bearer second\x01")
}

func TestMSKIsSignedForTheBrokersRegionOverTLS(t *testing.T) {
	// With these, the SDK looks no further than the environment.
	none := filepath.Join(t.TempDir(), "none")
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": none, "AWS_SHARED_CREDENTIALS_FILE": none, "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "AKIDFAKE", "AWS_SECRET_ACCESS_KEY": "hunter2", "AWS_SESSION_TOKEN": "fake-session",
	} {
		t.Setenv(name, value)
	}
	config := Config{SASL: "AWS_MSK_IAM"}
	assert.True(t, config.Encrypted())
	var signed map[string]string
	require.NoError(t, json.Unmarshal([]byte(firstMessage(t, mechanismOf(t, config))), &signed))
	assert.Regexp(t, `^AKIDFAKE/\d{8}/eu-west-1/kafka-cluster/aws4_request$`, signed["x-amz-credential"])
	assert.Equal(t, "fake-session", signed["x-amz-security-token"])
	assert.Len(t, signed["x-amz-signature"], 64)
}
