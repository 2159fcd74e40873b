package e2e_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	stripe "github.com/stripe/stripe-go/v85/webhook"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const signingProfiles = `
profiles:
  github:
    envelope: raw
    legacy_signature:
      header: X-Hub-Signature-256
      format: "sha256={signature}"
      headers: {X-GitHub-Event: "{event_type}", user-agent: Shop-Hookshot}
  shopify:
    envelope: raw
    signature: ed25519
    legacy_signature: {header: X-Shopify-Hmac-Sha256, encoding: base64}
  keyed:
    signature: ed25519
`

func TestSigning(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--config="+rig.File(t, signingProfiles)),
		rotationOverlaps, badRotationsChangeNothing, aGitHubReceiverOutlivesARotation, aShopifyReceiverGetsBothSignatures, aPartnerGetsOnlyThePublicKey)
}

func rotate(t *testing.T, tenant *rig.Tenant, id, body string) rig.Endpoint {
	t.Helper()
	return rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints/"+id+"/rotate-secret", body), http.StatusOK)
}

// nextArrival publishes an event and waits for it.
func nextArrival(tenant *rig.Tenant, receiver *rig.Receiver) rig.ReceivedRequest {
	count := len(receiver.Requests())
	tenant.Publish(fmt.Sprint("n-", count))
	return receiver.Await(count + 1)[count]
}

func bodyHMAC(got rig.ReceivedRequest, secret string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(got.Body))
	return mac.Sum(nil)
}

func rotationOverlaps(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "checked with "+e.Secret) })
	accepted := func(secrets ...string) (verdicts []bool) {
		got := nextArrival(tenant, receiver)
		for _, secret := range secrets {
			verdicts = append(verdicts, stripe.ValidatePayload([]byte(got.Body), got.Header.Get("X-Localoy-Signature"), secret) == nil)
		}
		return verdicts
	}

	second := rotate(t, tenant, e.ID, "")
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), second.OverlapEndsAt, rig.Timeout)
	assert.Equal(t, second.OverlapEndsAt, tenant.Endpoint(e.ID).OverlapEndsAt)
	assert.Contains(t, tenant.Call("GET /endpoints/"+e.ID+"/secret", "").Body, second.Secret)
	assert.Equal(t, []bool{true, true}, accepted(e.Secret, second.Secret))
	assert.Equal(t, "checked with ********", tenant.AwaitOne("status=delivered").Attempts[0].Response.Body)

	for range 2 {
		rotate(t, tenant, e.ID, `{"secret": "our own secret", "overlap": 3600}`)
	}
	assert.Equal(t, []bool{true, true, true}, accepted(e.Secret, second.Secret, "our own secret"))

	last := rotate(t, tenant, e.ID, `{"overlap": 0}`)
	assert.Zero(t, last.OverlapEndsAt)
	assert.Equal(t, []bool{false, false, true}, accepted(e.Secret, "our own secret", last.Secret))

	audit := s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body
	assert.Contains(t, audit, "endpoint.rotate_secret")
	assert.NotContains(t, audit+s.Output(), last.Secret)
}

func badRotationsChangeNothing(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"profile": "standard"`)
	for body, want := range map[string]string{
		`{"overlap": -1}`: "overlap: must be from 0 to 30 days", `{"overlap": "soon"}`: "overlap: must be", `{"secret": "plain words"}`: "secret: the standard",
	} {
		assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /endpoints/"+e.ID+"/rotate-secret", body), http.StatusUnprocessableEntity), want)
	}
	assert.Contains(t, tenant.Call("GET /endpoints/"+e.ID+"/secret", "").Body, e.Secret)
	for range 4 {
		rotate(t, tenant, e.ID, "")
	}
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /endpoints/"+e.ID+"/rotate-secret", ""), http.StatusConflict), "end the overlap first")
}

func aGitHubReceiverOutlivesARotation(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	const secret = "It's a Secret to Everybody"
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "github"`, `"secret": "`+secret+`"`)
	expect := func(legacySecret, ownSecret string) {
		got := nextArrival(tenant, receiver)
		assert.Equal(t, "sha256="+hex.EncodeToString(bodyHMAC(got, legacySecret)), got.Header.Get("X-Hub-Signature-256"))
		assert.Equal(t, "order.paid", got.Header.Get("X-GitHub-Event"))
		assert.Equal(t, []string{"Shop-Hookshot"}, got.Header.Values("User-Agent"))
		assert.NoError(t, signature.VerifyTimestamped(got.Header, "X-Localoy-Signature", []byte(got.Body), ownSecret))
	}
	expect(secret, secret)
	rotated := rotate(t, tenant, e.ID, "").Secret
	expect(secret, rotated)
	tenant.Switch(e.ID, "end-overlap")
	expect(rotated, rotated)

	refusal := tenant.Call("PATCH /endpoints/"+e.ID, `{"headers": {"x-hub-signature-256": "mine"}}`)
	assert.Contains(t, rig.ProblemDetail(t, refusal, http.StatusUnprocessableEntity), "the endpoint's profile sets it")
}

func aShopifyReceiverGetsBothSignatures(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "shopify"`, `"secret": "the shop's old secret"`)
	got := nextArrival(tenant, receiver)
	assert.Equal(t, base64.StdEncoding.EncodeToString(bodyHMAC(got, e.Secret)), got.Header.Get("X-Shopify-Hmac-Sha256"))
	assert.NoError(t, signature.VerifyStandard(got.Header, []byte(got.Body), e.PublicKey))
}

func aPartnerGetsOnlyThePublicKey(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "keyed"`)
	require.Regexp(t, "^whsk_", e.Secret)
	rotated := rotate(t, tenant, e.ID, "")
	require.NotEqual(t, e.PublicKey, rotated.PublicKey)
	got := nextArrival(tenant, receiver)
	for _, key := range []string{e.PublicKey, rotated.PublicKey} {
		require.NoError(t, signature.VerifyStandard(got.Header, []byte(got.Body), key))
	}
	assert.Equal(t, http.StatusConflict, tenant.OpenPortal("").Do("POST /endpoints/"+e.ID+"/setup", "").Status)
}
