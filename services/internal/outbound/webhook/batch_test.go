package webhook_test

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	stripe "github.com/stripe/stripe-go/v85/webhook"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/customsig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// batchOf has a delivery for each payload. The nth has the event id ord-n and the attempt n.
func batchOf(t *testing.T, profileName string, payloads ...string) (batch []outbound.Request) {
	t.Helper()
	rules := *profile.Builtin().Resolve(profileName)
	for i, data := range payloads {
		r := request(t, profileName, shopURL).Request
		r.Profile, r.Delivery.Id, r.Delivery.Attempt = &rules, fmt.Sprint("dlv_", i+1), int32(i+1)
		r.Delivery.Event.Id, r.Delivery.Event.Data = fmt.Sprint("ord-", i+1), []byte(data)
		batch = append(batch, r)
	}
	return batch
}

// sendBatch also checks what holds for every batch: its size is as announced, and the logged elements make up the body.
func sendBatch(t *testing.T, batch []outbound.Request, status int, reply string) (received, []delivery.Result) {
	t.Helper()
	seen := make(chan received, 1)
	batcher, ok := open(t, scripted(func(conn net.Conn) {
		if request, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
			body, _ := io.ReadAll(request.Body)
			seen <- received{Request: request, body: body}
			fmt.Fprintf(conn, "HTTP/1.1 %d Words\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", status, len(reply), reply)
		}
	}).client(t), credentials.Credentials{URL: shopURL, Secret: secret, Headers: map[string]string{"X-Key": "the partner's"}}).(outbound.Batcher)
	require.True(t, ok)
	results, err := batcher.SendBatch(t.Context(), batch)
	require.NoError(t, err)
	require.Len(t, results, len(batch))
	require.EqualValues(t, status, results[0].Attempt.GetResponse().GetStatus(), results[0].Attempt.GetError())

	got, size := <-seen, 1
	var elements [][]byte
	for i, r := range batch {
		size += batcher.SizeInBatch(r)
		logged := results[i].Attempt.GetRequest()
		elements = append(elements, delivery.BodyOf(logged, r.Delivery.GetEvent()))
		assert.Equal(t, got.Header.Get(r.Profile.HeaderPrefix+"-Event-Id"), logged.GetBatch().GetId())
		assert.Equal(t, []int32{int32(len(batch)), int32(i)}, []int32{logged.GetBatch().GetSize(), logged.GetBatch().GetIndex()})
		assert.Equal(t, r.Delivery.GetAttempt(), results[i].Attempt.GetNumber())
		assert.Equal(t, r.Profile.Judge(status), results[i].Verdict)
		assert.Equal(t, credentials.Mask, headerMap(logged.GetHeaders())["X-Key"])
	}
	assert.Len(t, got.body, size)
	assert.Equal(t, "["+string(bytes.Join(elements, []byte(",")))+"]", string(got.body))
	assert.True(t, json.Valid(got.body))
	return got, results
}

func TestEachElementOfABatchHasItsEventsID(t *testing.T) {
	const withID = `{"id":"ord-#","type":"order.paid","timestamp":"2026-03-01T12:00:00Z","data":#}`
	for envelope, element := range map[profile.Envelope]string{
		profile.EnvelopeLocaloy: `{"id":"ord-#","type":"order.paid","occurredAt":"2026-03-01T12:00:00Z","data":#}`,
		profile.EnvelopeNexor: `{"event_type":"order.paid","event_id":"ord-#","webhook_id":"ep_1","delivery_id":"dlv_#",` +
			`"timestamp":"2026-03-01T12:00:00Z","client_id":"acme","data":#}`,
		profile.EnvelopeStandard: withID,
		profile.EnvelopeRaw:      withID,
	} {
		batch := batchOf(t, "localoy", "1", "2")
		batch[0].Profile.Envelope = envelope
		got, _ := sendBatch(t, batch, http.StatusOK, "")
		want := "[" + strings.ReplaceAll(element, "#", "1") + "," + strings.ReplaceAll(element, "#", "2") + "]"
		assert.Equal(t, want, string(got.body), envelope)
	}
}

func TestAnElementHasWhatBelongsToItsEventAlone(t *testing.T) {
	batch := batchOf(t, "localoy", `{"a": 1.0}`, `{"new":2}`, `{"c":3}`)
	// Longer than the room that the array reserves.
	long := strings.Repeat(`"ü`, 400)
	batch[0].Delivery.Event.ForwardedHeaders = map[string]string{"X-Request-Id": long}
	batch[1].Payload.Event = proto.CloneOf(batch[1].Delivery.GetEvent())
	batch[1].Payload.Event.PayloadVersion, batch[1].Payload.Event.Data = "v1", []byte(`{"old":2}`)
	batch[2].Payload.Body = []byte(`"transformed"`)
	got, results := sendBatch(t, batch, http.StatusServiceUnavailable, "")

	type element struct {
		Version string
		Headers map[string]string
		Data    json.RawMessage
	}
	var elements []element
	require.NoError(t, json.Unmarshal(got.body, &elements))
	assert.Equal(t, []element{
		{Headers: map[string]string{"X-Request-Id": long}, Data: []byte(`{"a": 1.0}`)},
		{Version: "v1", Data: []byte(`{"old":2}`)},
		{Data: []byte(`"transformed"`)},
	}, elements)
	for name, want := range map[string]string{
		"X-Request-Id": "", "X-Localoy-Event-Version": "", "X-Localoy-Event-Type": "hookferry.batch",
		"X-Localoy-Batch-Size": "3", "X-Localoy-Delivery-Attempt": "3", "X-Key": "the partner's",
	} {
		assert.Equal(t, want, got.Header.Get(name), name)
	}
	assert.Empty(t, results[0].Attempt.GetRequest().GetBody(), "the log has that data already")
	assert.Equal(t, "v1", payload.VersionOf(results[1].Attempt.GetRequest()))
}

func TestABatchVerifiesWithEveryScheme(t *testing.T) {
	definition, err := setting.Parse("config.yaml", []byte(`{header: X-Old, signed: "{event_id}.{delivery_id}.{event_type}.{attempt}.{body}"}`))
	require.NoError(t, err)
	custom, err := customsig.Read(definition)
	require.NoError(t, err)
	library, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	for scheme, verify := range map[profile.Signature]func(received) error{
		profile.SignatureTimestamped: func(got received) error {
			return stripe.ValidatePayload(got.body, got.Header.Get("X-Localoy-Signature"), secret)
		},
		profile.SignatureStandard: func(got received) error { return library.Verify(got.body, got.Header) },
		profile.SignatureEd25519: func(got received) error {
			return signature.VerifyStandard(got.Header, got.body, credentials.PublicKey(secret))
		},
	} {
		batch := batchOf(t, "localoy", data, data)
		batch[0].Profile.Signature, batch[0].Profile.CustomSignature = scheme, custom
		got, _ := sendBatch(t, batch, http.StatusOK, "")
		require.NoError(t, verify(got), scheme)

		mac := hmac.New(sha256.New, []byte(secret))
		for _, name := range []string{"Event-Id", "Delivery-Id", "Event-Type", "Delivery-Attempt"} {
			mac.Write([]byte(got.Header.Get("X-Localoy-"+name) + "."))
		}
		mac.Write(got.body)
		assert.Equal(t, hex.EncodeToString(mac.Sum(nil)), got.Header.Get("X-Old"), scheme)
	}
}

func TestOnlyBatchesWithTheSameBodyHaveTheSameID(t *testing.T) {
	idOf := func(batch []outbound.Request) string {
		got, _ := sendBatch(t, batch, http.StatusOK, "")
		return got.Header.Get(signature.HeaderID)
	}
	batch, transformed := batchOf(t, "standard", "1", "2", "3"), batchOf(t, "standard", "1", "2", "3")
	transformed[1].Payload.Body = []byte("20")
	seen := map[string]bool{"ord-1": true}
	for _, each := range [][]outbound.Request{batch, batch[:2], batch[:1], {batch[0], batch[2], batch[1]}, transformed} {
		id := idOf(each)
		assert.False(t, seen[id], id)
		seen[id] = true
	}
	first := idOf(batch)
	batch[0].Delivery.Attempt = 9
	assert.Equal(t, first, idOf(batch))
}

func TestATestAndAPreviewOfABatchEndpointAreAnArrayOfOne(t *testing.T) {
	r := request(t, "standard", shopURL)
	r.Test, r.Batched = true, true
	got := receive(t, r)
	want := `[{"id":"ord-1","type":"order.paid","timestamp":"2026-03-01T12:00:00Z","data":` + data + `,"test":true}]`
	assert.Equal(t, want, string(got.body))
	assert.Equal(t, "true", got.Header.Get(r.Profile.HeaderPrefix+"-Delivery-Test"))
	assert.Equal(t, got.body, delivery.BodyAlone(got.result.Attempt.GetRequest(), r.Delivery.GetEvent()))

	preview, err := open(t, scripted(hang).client(t), r.endpoint).Preview(r.Request)
	require.NoError(t, err)
	assert.Equal(t, got.body, delivery.BodyAlone(preview, r.Delivery.GetEvent()))
	assert.Equal(t, got.Header.Get(signature.HeaderID), preview.GetBatch().GetId())
}

func TestTheResponseToABatchIsKeptWithoutItsQuotesOfPayloads(t *testing.T) {
	batch := batchOf(t, "localoy", `{"iban":"DE89 3704","note":"to\nBob"}`, `{"city":"Zürich"}`)
	for reply, want := range map[string]string{
		"ok":                                "ok",
		"ord-2: bad account DE89":           "ord-2: bad account #",
		"unknown: Bob":                      "unknown: #",
		`{"error":"to\\nBob"}`:              `{"error":"#\\n#"}`,
		`{"error":"Z\u00fcrich"}`:           `{"error":"###"}`,
		strings.Repeat("x", 1020) + " DE89": strings.Repeat("x", 1020) + " ***",
	} {
		_, results := sendBatch(t, batch, http.StatusBadRequest, reply)
		for _, result := range results {
			assert.Equal(t, strings.ReplaceAll(want, "#", credentials.Mask), result.Attempt.GetResponse().GetBody())
			assert.Equal(t, len(reply) > 1024, result.Attempt.GetResponse().GetTruncated())
		}
	}
	_, alone := sendBatch(t, batch[:1], http.StatusBadRequest, "bad account DE89")
	assert.Equal(t, "bad account DE89", alone[0].Attempt.GetResponse().GetBody())
}

func TestAnEchoedPayloadIsInNoOtherDeliverysAttempt(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		private := rapid.StringMatching(`Q[a-z0-9]{5,20}`).Draw(r, "private")
		around := rapid.StringOfN(rapid.RuneFrom([]rune("a1 \\\"\n\tü😀<u")), 0, 8, -1)
		text := around.Draw(r, "before") + " " + private + " " + around.Draw(r, "after")
		quoted, _ := json.Marshal(text)
		twice, _ := json.Marshal(string(quoted))
		echo := rapid.SampledFrom([]string{text, string(quoted), string(twice)}).Draw(r, "echo")
		padding := strings.Repeat(" ", rapid.SampledFrom([]int{0, 1000, 1010}).Draw(r, "padding"))

		_, results := sendBatch(t, batchOf(t, "localoy", "{}", string(quoted)), http.StatusOK, padding+echo)
		assert.NotContains(r, results[0].Attempt.GetResponse().GetBody(), private[:2])
		assert.NotContains(r, string(results[0].Attempt.GetRequest().GetBodyPrefix()), private)
	})
}
