//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestAPartnerRepairsADamagedEndpoint(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusOK)
	intact := p.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"event_types": ["none"]`)
	p.DamageCredentials(p.endpoint.ID)
	p.Publish("waits")
	p.openDelivery(p.AwaitOne("status=pending").ID)
	assert.Contains(t, p.text("#standing"), "needs a repair")

	p.open(p.PortalURL() + "/")
	assert.Contains(t, p.text("tr:has(#"+intact.ID+")"), intact.URL)
	assert.Equal(t, "Damaged", p.text("tr:has(#"+p.endpoint.ID+") .badge"))
	p.picture("endpoints-damaged")
	p.follow("#" + p.endpoint.ID)
	p.awaitText("#waiting", "needs a repair")
	assert.Zero(t, p.count("#test"))
	p.picture("endpoint-damaged")

	p.follow("#edit")
	assert.Zero(t, p.count("#url, #headers"))
	p.picture("edit-damaged")
	p.fill("#description", "Orders")
	p.follow("#save")
	assert.Equal(t, "Orders\nDamaged", p.text("h1"))

	p.follow("#repair")
	p.picture("repair")
	p.fill("#url", "ftp://127.0.0.1/hooks")
	p.fill("#headers", "no colon")
	p.follow("#save")
	assert.Equal(t, 2, p.count("#url-problem, #headers-problem"))
	p.fill("#url", p.receiver.URL)
	p.fill("#headers", "X-Key: again")
	p.follow("#save")
	assert.Contains(t, p.text("#notice"), "Repaired, and paused")
	p.picture("repaired")
	p.follow("#reveal")
	secret := p.text("#secret")
	p.openEndpoint()
	assert.Empty(t, p.receiver.Requests(), "the receiver does not have the new secret yet")

	p.follow("#resume")
	p.awaitText("h1", "Healthy")
	got := p.receiver.Await(1)[0]
	assert.Equal(t, "again", got.Header.Get("X-Key"))
	require.NoError(t, signature.VerifyTimestamped(got.Header, "X-Localoy-Signature", []byte(got.Body), secret))
}

func TestAnOpenFormOverwritesNoDamagedOrRestoredEndpoint(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusOK)
	typed := p.receiver.URL + "/typed"
	saveIsRefused := func(why string) {
		t.Helper()
		p.fill("#url", typed)
		p.follow("#save")
		assert.Contains(t, p.text("#failure"), why)
		assert.Equal(t, typed, p.value("#url"))
		p.follow("[data-discard]")
	}
	p.openEndpoint()
	p.follow("#edit")
	restore := p.DamageCredentials(p.endpoint.ID)
	saveIsRefused("are damaged")

	p.follow("#repair")
	restore()
	saveIsRefused("nothing was replaced")
	assert.Equal(t, p.endpoint.URL, p.Endpoint(p.endpoint.ID).URL)
	assert.Contains(t, p.Call("GET /endpoints/"+p.endpoint.ID+"/secret", "").Body, p.endpoint.Secret)

	p.DamageCredentials(p.endpoint.ID)
	p.Switch(p.endpoint.ID, "disable")
	p.awaitText("#troubleshooting", "Once its URL can be read")
	assert.NotContains(t, p.text("#unreadable"), "Deliveries wait", "they are skipped")
	p.picture("endpoint-damaged-disabled")
	p.follow("#delete")
	p.follow("#confirm")
	assert.Equal(t, "Endpoint deleted.", p.text("#notice"))
}

func TestAnEndpointOfEachOtherKindIsRepaired(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t, allKinds)
	openRepair := func(kind, settings string) {
		t.Helper()
		id := rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints", fmt.Sprintf(`{"kind": %q%s}`, kind, settings)), http.StatusCreated).ID
		tenant.DamageCredentials(id)
		b.open(tenant.PortalURL() + "/endpoints/" + id)
		b.follow("#repair")
		b.picture("repair-" + kind)
		assert.Zero(t, b.count("#url, #headers"))
	}
	repair := func(kind, advice string) {
		t.Helper()
		b.follow("#save")
		assert.Regexp(t, "^Repaired, and paused.*"+advice, b.text("#notice"))
		b.picture("repaired-" + kind)
		b.follow(".tabs.ruled a")
		b.follow("#resume")
	}

	openRepair("pull", "")
	repair("pull", "new token")
	b.follow("#reveal-token")
	assert.Contains(t, b.text("#pull-token"), "hfpull_")

	queue := rig.NewReceiver(t, http.StatusForbidden)
	queueURL := queue.URL + "/123456789012/orders"
	openRepair("sqs", fmt.Sprintf(`, "sqs": {"queue_url": %q, "region": "eu-west-1", "access_key_id": "OLD", "secret_access_key": "old"}`, queueURL))
	b.follow("#save")
	assert.Equal(t, 1, b.count("#sqs_queue_url-problem"))
	for field, value := range map[string]string{"queue_url": queueURL, "region": "eu-west-1", "access_key_id": "NEW", "secret_access_key": "new"} {
		b.fill("#sqs_"+field, value)
	}
	repair("sqs", "new secret")
	b.follow("#test")
	assert.Contains(t, queue.Await(1)[0].Header.Get("Authorization"), "Credential=NEW/")

	// The queue refused that, so the partner corrects its URL.
	b.follow("#edit")
	b.fill("#sqs_queue_url", queueURL+"2")
	b.follow("#save")
	b.picture("sqs-moved")
	assert.Contains(t, b.text("#sqs_secret_access_key-problem"), "give it again")
	b.fill("#sqs_secret_access_key", "new")
	b.follow("#save")
	b.follow("#test")
	assert.Contains(t, queue.Await(2)[1].Body, "orders2")

	broker := newBroker(t)
	openRepair("kafka", fmt.Sprintf(`, "kafka": {"brokers": [%q], "topic": "old", "plaintext": true}`, broker))
	b.fillKafka(broker, "orders")
	repair("kafka", "new secret")
	b.follow("#test")
	b.awaitText("#test-result", "The test was delivered")
}
