package partnerguide

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/customsig"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

// sampleSecret is valid as text, as hex and as base64, so it suits every scheme.
const sampleSecret = "0123456789abcdef0123456789abcdef"

var sampleTime = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func sampleDelivery(config Config) outbound.Request {
	return outbound.Request{Profile: config.Profile, Delivery: &hookferryv1.Delivery{
		Id: "dlv_3NyuzZSv9khf1GO1nBuwG2lAyMY", EndpointId: "ep_3NyuzXk2Qm7Tb4Hc8RwLp0VdJsE", Attempt: 1,
		Event: &hookferryv1.Event{
			Tenant: "your-account", Type: "order.paid", Id: "ord-1042-paid",
			OccurredAt: timestamppb.New(sampleTime), Data: []byte(`{"total":1999}`), PayloadVersion: config.Versions.Newest(),
		},
	}}
}

// sampleBatch returns the body of a batch of two, with a line for each.
func sampleBatch(config Config) (string, error) {
	first, second := sampleDelivery(config), sampleDelivery(config)
	second.Delivery.Id, second.Delivery.Event.Id = "dlv_3NyuzZTb2Wq8Xr5Ld7KcM4hVnPa", "ord-1043-paid"
	signer, err := message.NewSigner(credentials.Credentials{Secret: sampleSecret})
	if err != nil {
		return "", err
	}
	batch, err := signer.SignBatch([]outbound.Request{first, second}, sampleTime)
	return strings.Replace(string(batch.Body()), "},{", "},\n {", 1), err
}

// sampleRequest sends a delivery through the real webhook client to an in-memory transport, and returns the request as text.
func sampleRequest(ctx context.Context, config Config) (string, error) {
	sample := sampleDelivery(config)
	transport := &recorder{sample: sample}
	client := webhook.NewClient(webhook.Config{Transport: transport, UserAgent: config.DefaultUserAgent})
	destination, err := client.Open(credentials.Credentials{URL: "https://your-site.example/webhooks", Secret: sampleSecret})
	if err != nil {
		return "", err
	}
	_, err = destination.Send(ctx, sample)
	return strings.ReplaceAll(transport.text.String(), "\r\n", "\n"), err
}

// recorder is a transport that writes the request down instead of sending it.
type recorder struct {
	sample outbound.Request
	text   strings.Builder
}

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	r.freezeTime(request, body)
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, request.Write(&r.text)
}

var (
	signedTime     = regexp.MustCompile(`^(t=)?\d+`)
	signatureValue = regexp.MustCompile(`(v1a?[=,]).*`)
)

// freezeTime replaces the header values that depend on the clock, so that the guide is the same each time.
func (r *recorder) freezeTime(request *http.Request, body []byte) {
	p := r.sample.Profile
	for _, name := range []string{p.HeaderPrefix + "-Signature", signature.HeaderTimestamp, signature.HeaderSignature} {
		if values := request.Header.Values(name); len(values) > 0 {
			value := signedTime.ReplaceAllString(values[0], "${1}"+strconv.FormatInt(sampleTime.Unix(), 10))
			request.Header.Set(name, signatureValue.ReplaceAllString(value, "${1}<signature>"))
		}
	}
	if p.CustomSignature == nil {
		return
	}
	signed := customsig.Request{Delivery: r.sample.Delivery, URL: request.URL, At: sampleTime, Body: body}
	p.CustomSignature.Sign(signed, []string{sampleSecret}, func(name, value string) {
		// A custom signature's header keeps the operator's spelling, which Header.Set would change.
		for sent := range request.Header {
			if strings.EqualFold(sent, name) {
				request.Header[sent] = []string{value}
			}
		}
	})
}
