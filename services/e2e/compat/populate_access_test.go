//go:build record

package compat_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

// populateCredentials stores each kind of credential. The tenant has no events, so nothing uses them.
func populateCredentials(t *testing.T, s *rig.System, was *recording) {
	tenant, url := s.Tenant(t, "secured"), rig.NewReceiver(t, http.StatusOK).URL
	address := strings.TrimPrefix(url, "http://")
	identity := tlstest.Settings(t, tlstest.NewAuthority(t).Issue(t, "shop"))
	add := func(settings string, secrets ...string) {
		id := rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints", settings), http.StatusCreated).ID
		was.Secrets[id] = secrets
		recordResponses(t, s, was.Primary, "/v1/tenants/secured/endpoints/"+id)
	}
	add(fmt.Sprintf(`{"url": "https://%s/in", "tls": %s, "oauth2": {"token_url": "https://%[1]s/token", "client_id": "shop",
		"client_secret": "oauth2-secret", "scopes": ["webhooks"], "audience": "bank"}}`, address, toJSON(t, identity)), "oauth2-secret", identity.ClientKey)
	add(fmt.Sprintf(`{"kind": "sqs", "sqs": {"queue_url": "%s/123456789012/orders.fifo", "region": "eu-west-1",
		"access_key_id": "EXAMPLEACCESSKEYID", "secret_access_key": "sqs-secret"}}`, url), "sqs-secret")
	add(fmt.Sprintf(`{"kind": "kafka", "kafka": {"brokers": [%q], "topic": "orders", "sasl_mechanism": "scram-sha-256",
		"username": "shop", "password": "kafka-secret"}}`, address), "kafka-secret")
}

// populateSupport stores a support key, its console session, and a repair that names who confirmed which dry run.
func populateSupport(t *testing.T, s *rig.System, was *recording) {
	key := s.NewKey(t, "support")
	cookie := s.OpenConsole(t, key).Cookie
	was.Support = &supportAccess{Key: key, Cookie: cookie.Name + "=" + cookie.Value}

	// No flag allows a session to last as long as a fixture. The subtest closes the database, so that dev leaves no journal.
	require.True(t, t.Run("extend the session", func(t *testing.T) {
		sessions, hash := s.Store(t).Sessions, sha256.Sum256([]byte(cookie.Value))
		session, err := sessions.Get(t.Context(), hash[:], time.Now())
		require.NoError(t, err)
		session.ExpiresAt = session.ExpiresAt.AddDate(100, 0, 0)
		require.NoError(t, sessions.Delete(t.Context(), hash[:]))
		require.NoError(t, sessions.Create(t.Context(), hash[:], session))
	}))

	dryRun := runRepair(t, s, "POST /v1/repairs", `{"kind": "republish", "tenant": "nobody", "dry_run": true}`)
	runRepair(t, s, "POST /v1/repairs/"+dryRun+"/confirm", "")
}

func runRepair(t *testing.T, s *rig.System, route, body string) (id string) {
	id = rig.Decode[struct{ ID string }](t, s.Call(t, route, body), http.StatusAccepted).ID
	rig.Until(t, "the repair to end", func() (string, bool) {
		job := rig.Decode[struct{ Status string }](t, s.Call(t, "GET /v1/repairs/"+id, ""), http.StatusOK)
		return job.Status, job.Status == "completed"
	})
	return id
}
