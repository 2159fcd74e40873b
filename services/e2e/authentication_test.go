package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

func TestABankThatWantsACertificateAndAToken(t *testing.T) {
	t.Parallel()
	const secret, tokenPrefix = "right-client-secret", "access-token-"
	var latest atomic.Int32
	bank := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch given := r.Header.Get("Authorization"); {
		case r.URL.Path == "/token" && r.PostFormValue("client_secret") == secret:
			fmt.Fprintf(w, `{"access_token": "%s%d", "token_type": "bearer", "expires_in": "3600"}`, tokenPrefix, latest.Add(1))
		case r.URL.Path == "/token":
			http.Error(w, `{"error": "invalid_client"}`, http.StatusUnauthorized)
		case given != fmt.Sprint("Bearer ", tokenPrefix, latest.Load()):
			http.Error(w, given, http.StatusUnauthorized)
		default:
			fmt.Fprint(w, r.TLS.PeerCertificates[0].Subject.CommonName, " with ", given)
		}
	}))
	authority := tlstest.NewAuthority(t)
	bank.TLS = authority.ServerConfig(t)
	bank.StartTLS()
	defer bank.Close()

	s := start(t)
	tenant, identity := s.NewTenant(t), tlstest.Settings(t, authority.Issue(t, "shop"))
	tls, err := json.Marshal(identity)
	require.NoError(t, err)
	id := tenant.CreateEndpoint(bank.URL+"/in", once, `"tls": `+string(tls),
		fmt.Sprintf(`"oauth2": {"token_url": "%s/token", "client_id": "shop", "client_secret": "wrong-client-secret"}`, bank.URL)).ID

	tenant.Publish("refused")
	refused := tenant.AwaitOne("status=failed").LastAttempt
	assert.Equal(t, "token_server", refused.ErrorKind)
	assert.Contains(t, refused.Error, "The partner's token server gave no access token. It answered 401 Unauthorized (invalid_client)")

	tenant.Patch(id, fmt.Sprintf(`{"oauth2": {"client_secret": %q}}`, secret))
	tenant.Publish("one", "two", "three")
	tenant.Await(3, "status=delivered")
	assert.EqualValues(t, 1, latest.Load())

	// The test's own token revokes the sender's.
	assert.Equal(t, "delivered", rig.Decode[rig.Delivery](t, tenant.Call("POST /endpoints/"+id+"/test", ""), http.StatusOK).Status)
	tenant.Publish("renewed")
	renewed := tenant.AwaitOne("status=delivered&event_id=renewed")
	assert.Equal(t, 1, renewed.AttemptCount)
	assert.Equal(t, "shop with Bearer ********", renewed.Attempts[0].Response.Body)
	assert.EqualValues(t, 3, latest.Load())

	shown := fmt.Sprintf("%s %s %s", tenant.Call("GET /endpoints/"+id, "").Body, tenant.Call("GET /deliveries/"+renewed.ID, "").Body, s.Output())
	for _, hidden := range []string{"client-secret", tokenPrefix, strings.Split(identity.ClientKey, "\n")[2]} {
		assert.NotContains(t, shown, hidden)
	}
}
