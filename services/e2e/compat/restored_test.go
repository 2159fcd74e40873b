package compat_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// checkRestored requires that a system running on a release's data gives the recorded responses, and sends the
// deliveries that were waiting.
func checkRestored(t *testing.T, s *rig.System, was recording) {
	t.Helper()
	awaitResponses(t, s, was.Primary)
	awaitResponses(t, s, was.Log)
	assert.Equal(t, http.StatusOK, s.CallWithKey(t, was.Key, "GET "+tenantPath+"/endpoints", "").Status)
	checkSecrets(t, s, was.Secrets)
	if was.Support != nil {
		checkSupport(t, s, *was.Support, was.Paused[0])
	}
	if was.Pull != nil {
		checkPull(t, s, *was.Pull)
	}

	acme := s.Tenant(t, "acme")
	logged := len(acme.Deliveries(""))
	for _, paused := range was.Paused {
		receiver := resume(t, s, paused)
		awaitDue(t, receiver, paused)
		assert.Len(t, receiver.Requests(), len(paused.Due), "what was finished is not sent again")
	}
	assert.Len(t, acme.Deliveries(""), logged, "no event is read again")
}

// checkSecrets decrypts the credentials itself. No route reveals them, and they do not follow an endpoint to a new server.
func checkSecrets(t *testing.T, s *rig.System, secrets map[string][]string) {
	t.Helper()
	key := s.Flag("--encryption-key")
	if key == "" {
		key = load[map[string]string](t, filepath.Join(s.Flag("--data-dir"), "keys.json"))["encryption_key"]
	}
	keys, err := vault.New(key)
	require.NoError(t, err)
	endpoints := s.Store(t).Endpoints
	for id, given := range secrets {
		stored, err := endpoints.GetAny(t.Context(), id)
		require.NoError(t, err)
		opened, err := keys.Open(id, stored.Credentials)
		require.NoError(t, err)
		for _, secret := range given {
			assert.Contains(t, toJSON(t, opened), toJSON(t, secret))
		}
	}
}

func checkSupport(t *testing.T, s *rig.System, support supportAccess, paused pausedEndpoint) {
	t.Helper()
	endpoint := "/v1/tenants/" + paused.tenant() + "/endpoints/" + paused.ID
	assert.Equal(t, http.StatusOK, s.CallWithKey(t, support.Key, "POST "+endpoint+"/pause", "").Status)
	assert.Equal(t, http.StatusForbidden, s.CallWithKey(t, support.Key, "GET "+endpoint+"/secret", "").Status)

	cookies, err := http.ParseCookie(support.Cookie)
	require.NoError(t, err)
	console := rig.NewVisitor(t, s.ConsoleURL()).With(cookies[0])
	assert.Contains(t, console.Page("/tenants"), "acme")
	assert.Equal(t, http.StatusForbidden, console.Do("GET /keys", "").Status, "the session keeps its scope")
}

// checkPull acknowledges before it receives, so it does not matter whether the lease has run out.
func checkPull(t *testing.T, s *rig.System, queue pullQueue) {
	t.Helper()
	acknowledged := queue.call(t, s, "ack", fmt.Sprintf(`{"receipts": [%q]}`, queue.Leased.Receipt))
	assert.Equal(t, 1, rig.Decode[struct{ Acknowledged int }](t, acknowledged, http.StatusOK).Acknowledged)
	delivered := s.Tenant(t, "puller").AwaitOne("status=delivered")
	assert.Equal(t, queue.Leased.Body, delivered.Attempts[0].Request.Body)
	assert.Contains(t, queue.receiveOne(t, s).Body, queue.Next)
}

func toJSON[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}
