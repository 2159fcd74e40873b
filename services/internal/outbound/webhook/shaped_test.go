package webhook_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
)

func TestAShapedBodyIsSignedAndLogged(t *testing.T) {
	for name, test := range map[string]struct {
		data, body, want string
		loggedWhole      bool
	}{
		"unchanged":   {data: data, want: `"data":` + data + `}`},
		"converted":   {data: `{"old":1}`, want: `"data":{"old":1}}`, loggedWhole: true},
		"transformed": {data: data, body: `["hi"]`, want: `["hi"]`, loggedWhole: true},
	} {
		r := requestTo(t, "localoy", credentials.Credentials{URL: shopURL, Secret: secret})
		r.Payload.Event = proto.CloneOf(r.Delivery.GetEvent())
		r.Payload.Event.PayloadVersion, r.Payload.Event.Data = "v1", []byte(test.data)
		if test.body != "" {
			r.Payload.Body = []byte(test.body)
		}
		got := receive(t, r)
		logged := got.result.Attempt.GetRequest()
		require.NoError(t, stripe.ValidatePayload(got.body, got.Header.Get("X-Localoy-Signature"), secret), name)
		assert.Contains(t, string(got.body), test.want, name)
		assert.Equal(t, got.body, delivery.BodyOf(logged, r.Delivery.GetEvent()), name)
		assert.Equal(t, test.loggedWhole, logged.GetBody() != nil, name)
		assert.Equal(t, []string{"v1", "v1"}, []string{got.Header.Get("X-Localoy-Event-Version"), payload.VersionOf(logged)}, name)
	}
}

func TestForwardedHeadersReplaceNeitherOursNorTheEndpoints(t *testing.T) {
	r := requestTo(t, "localoy", credentials.Credentials{URL: shopURL, Secret: secret, Headers: map[string]string{"X-Key": "the partner's"}})
	r.Delivery.Event.ForwardedHeaders = map[string]string{
		"X-Request-Id": "r1", "x-key": "forged", "x-localoy-event-id": "forged", "X-Localoy-Delivery-Test": "true",
	}
	got := receive(t, r)
	for name, want := range map[string][]string{
		"X-Request-Id": {"r1"}, "X-Key": {"the partner's"}, "X-Localoy-Event-Id": {"ord-1"}, "X-Localoy-Delivery-Test": nil,
	} {
		assert.Equal(t, want, got.Header.Values(name), name)
	}
}
