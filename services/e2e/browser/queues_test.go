//go:build browser

package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTheFormShowsTheFieldsOfTheChosenQueue(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t, allKinds)
	const secret = "the-queue-secret"
	shown := func() []string {
		return evaluate[[]string](b.tab, `["url", "sqs_queue_url", "kafka_topic", "tls-section"].filter(id => document.getElementById(id)?.checkVisibility())`)
	}
	b.visit("form-plain", tenant.PortalURL()+"/endpoints/new", "How to receive events")
	assert.Equal(t, []string{"url", "tls-section"}, shown())

	b.click("#kind-section summary")
	b.click("#kind-kafka")
	assert.Equal(t, []string{"kafka_topic", "tls-section"}, shown())
	b.fill("#kafka_brokers", "127.0.0.1:1")
	b.fill("#kafka_topic", markup)
	b.follow("#save")
	b.inspect("form-kafka", "Must be 1 to 249 letters")
	assert.Equal(t, markup, b.value("#kafka_topic"))

	b.click("#kind-sqs")
	assert.Equal(t, []string{"sqs_queue_url"}, shown())
	b.fill("#sqs_queue_url", rig.NewReceiver(t, http.StatusForbidden).URL+"/123456789012/orders")
	b.fill("#sqs_access_key_id", "AKIDEXAMPLE")
	b.fill("#sqs_secret_access_key", secret)
	b.follow("#save")
	b.inspect("form-sqs", "Is required, because")
	b.fill("#sqs_region", "eu-west-1")
	b.follow("#save")
	b.inspect("sqs-setup", "A message's attributes")
	assert.NotContains(t, b.text("#setup"), "2xx")

	b.follow("#test")
	b.inspect("sqs-endpoint", "Refused")
	b.follow("#test-result a")
	b.inspect("sqs-delivery", "Message")
	assert.NotContains(t, b.text("#attempts"), "POST")
	assert.Zero(t, b.count("#copy-curl"))

	b.follow(".facts a")
	b.follow("#edit")
	assert.Equal(t, []string{"sqs_queue_url"}, shown())
	assert.NotContains(t, evaluate[string](b.tab, "document.body.innerHTML"), secret)
	b.fill("#sqs_region", "eu-west-2")
	b.follow("#save")
	b.awaitText("#settings", "In eu-west-2")
}
