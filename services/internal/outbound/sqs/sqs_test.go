package sqs_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/queue/queuetest"
	"github.com/hookferry/hookferry/services/internal/outbound/sqs"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

const secretKey = "the-partners-secret-key"

func connectorFor(guard *egress.Guard) sqs.Connector {
	return sqs.Connector{HTTP: webhook.NewClient(webhook.Config{Transport: guard.Transport()})}
}

func openWith(t *testing.T, config egress.Config, queue *credentials.SQS) outbound.Destination {
	guard := egress.New(config)
	t.Cleanup(guard.Transport().CloseIdleConnections)
	to, err := connectorFor(guard).Open(credentials.Credentials{SQS: queue, Secret: queuetest.Secret})
	require.NoError(t, err)
	return to
}

func open(t *testing.T, queue *credentials.SQS) outbound.Destination {
	return openWith(t, queuetest.Loopback(), queue)
}

func serve(t *testing.T, name string, handler http.HandlerFunc) *credentials.SQS {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &credentials.SQS{QueueURL: server.URL + "/123456789012/" + name, Region: "eu-west-1", AccessKeyID: "PARTNER", SecretAccessKey: secretKey}
}

// sent is a SendMessage request.
type sent struct {
	MessageBody, MessageGroupID, MessageDeduplicationID string
	MessageAttributes                                   map[string]struct{ StringValue string }

	request *http.Request
	raw     []byte
}

func (s sent) attributes() map[string]string {
	values := map[string]string{}
	for name, value := range s.MessageAttributes {
		values[name] = value.StringValue
	}
	return values
}

func recording(t *testing.T, name string) (*credentials.SQS, <-chan sent) {
	messages := make(chan sent, 10)
	return serve(t, name, func(w http.ResponseWriter, r *http.Request) {
		m := sent{request: r}
		m.raw, _ = io.ReadAll(r.Body)
		assert.NoError(t, json.Unmarshal(m.raw, &m))
		messages <- m
		fmt.Fprint(w, `{"MessageId": "m-1"}`)
	}), messages
}

func TestAMessageIsSignedAndLogged(t *testing.T) {
	queue, messages := recording(t, "orders")
	to, r := open(t, queue), queuetest.Request("order-1", `{"total": 1.0}`)
	attempt := queuetest.Deliver(t, to, r)
	m := <-messages
	queuetest.Verify(t, m.attributes(), []byte(m.MessageBody))
	require.Empty(t, m.MessageGroupID+m.MessageDeduplicationID, "a standard queue takes neither")

	logged := attempt.GetRequest()
	require.Equal(t, m.MessageBody, string(logged.GetBodyPrefix())+`{"total": 1.0}`+string(logged.GetBodySuffix()))
	require.Len(t, logged.GetHeaders(), len(m.MessageAttributes))
	require.Equal(t, credentials.ShortenURL(logged.GetUrl()), logged.GetUrl())
	require.Contains(t, attempt.GetResponse().GetBody(), "m-1")

	preview, err := to.Preview(r)
	require.NoError(t, err)
	require.Equal(t, queue.QueueURL, preview.GetUrl())
	require.Empty(t, messages)
}

func TestTheOrderingKeyIsTheGroup(t *testing.T) {
	queue, messages := recording(t, "orders.fifo")
	to := open(t, queue)
	group := func(key string, ordered bool) string {
		r := queuetest.Request(key, `1`)
		r.Delivery.Ordered = ordered
		queuetest.Deliver(t, to, r)
		m := <-messages
		require.Equal(t, r.Delivery.GetId(), m.MessageDeduplicationID)
		require.Regexp(t, `^[!-~]{1,128}$`, m.MessageGroupID)
		return m.MessageGroupID
	}
	require.Equal(t, "order:1/a", group("order:1/a", false))
	for _, refused := range []string{"order 1", "Zürich", strings.Repeat("k", 129)} {
		require.Equal(t, group(refused, true), group(refused, false))
		require.NotEqual(t, group(refused, true), group(refused+"2", true))
	}
	require.Equal(t, "ep_shop", group("", true))
	require.Regexp(t, "^evt_", group("", false))
}

func TestAMessageIsFittedToSQS(t *testing.T) {
	queue, messages := recording(t, "orders")
	r := queuetest.Request("", "\"a\uFFFEb\uFFFF\"")
	r.Delivery.Event.ForwardedHeaders = map[string]string{"A!": "1", "AWS.Trace": "1", "B": "", "C": "1", "D": "1", "E": "1", "F": "1"}
	attempt := queuetest.Deliver(t, open(t, queue), r)
	m := <-messages
	queuetest.Verify(t, m.attributes(), []byte(m.MessageBody))
	require.Contains(t, m.MessageBody, `"a\ufffeb\uffff"`)
	require.Equal(t, m.MessageBody, string(attempt.GetRequest().GetBody()))
	prefix := strings.ToLower(r.Profile.HeaderPrefix)
	require.ElementsMatch(t, []string{
		"webhook-id", "webhook-timestamp", "webhook-signature", "content-type", "c", "d",
		prefix + "-event-id", prefix + "-event-type", prefix + "-delivery-id", prefix + "-delivery-attempt",
	}, slices.Collect(maps.Keys(m.MessageAttributes)))

	result := queuetest.Send(t, open(t, queue), queuetest.Request("", "\"\xff\""))
	require.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_MESSAGE_REFUSED, result.Attempt.GetErrorKind())
	require.Empty(t, messages)
}

func TestAnAnswerGetsTheNearestStatus(t *testing.T) {
	for _, test := range []struct {
		status     int
		code, body string
		want       int
		advice     string
	}{
		{status: 403, code: "SignatureDoesNotMatch", want: 401, advice: "check the access key"},
		{status: 400, code: "AccessDeniedException", want: 403, advice: "sqs:SendMessage"},
		{status: 400, code: "KmsDisabled", want: 403, advice: "KMS key"},
		{status: 400, code: "QueueDoesNotExist", want: 404, advice: "does not exist"},
		{status: 400, code: "RequestThrottled", want: 429, advice: "slow down"},
		{status: 400, code: "InvalidParameterValue", want: 422, advice: "maximum message size"},
		{status: 500, code: "InternalError", want: 500, advice: "answered 500"},
		{status: 307, want: 307, advice: "answered 307"},
		{status: 200, body: `{}`, want: 502, advice: "not an SQS receipt"},
		{status: 200, body: `{"MessageId": "1", "MD5OfMessageBody": "00"}`, want: 502, advice: "not an SQS receipt"},
		{status: 200, body: `{"MessageId": "` + strings.Repeat("\x00\xff", 1<<20) + `"}`, want: 502, advice: "not an SQS receipt"},
	} {
		var requests atomic.Int32
		to := open(t, serve(t, "orders", func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(test.status)
			if fmt.Fprint(w, test.body); test.code != "" {
				fmt.Fprintf(w, `{"__type": "com.amazonaws.sqs#%s", "message": "no %s"}`, test.code, secretKey)
			}
		}))
		result := queuetest.Send(t, to, queuetest.Request("", `1`))
		require.EqualValues(t, test.want, result.Attempt.GetResponse().GetStatus(), test.advice)
		require.Contains(t, result.Attempt.GetError(), test.advice)
		require.Equal(t, test.want == http.StatusUnprocessableEntity, result.Verdict == profile.Fail, test.advice)
		require.NotContains(t, result.Attempt.String(), secretKey)
		require.Less(t, len(result.Attempt.GetResponse().GetBody()), 4<<10)
		require.EqualValues(t, 1, requests.Load(), "the SDK neither retries nor follows a redirect")
	}
}

func TestASilentQueueTimesOut(t *testing.T) {
	to := open(t, serve(t, "orders", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	r := queuetest.Request("", `1`)
	r.Profile.Timeout = 50 * time.Millisecond
	result := queuetest.Send(t, to, r)
	require.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT, result.Attempt.GetErrorKind())
	require.Equal(t, profile.Retry, result.Verdict)
	require.Nil(t, result.Attempt.GetResponse())

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := to.Send(ctx, r)
	require.ErrorIs(t, err, context.Canceled, "a shutdown uses up no attempt")
}

// The dialer is a fake, which opens no socket.
func TestAQueuePassesTheGuard(t *testing.T) {
	config := egress.Config{Dial: func(context.Context, string, string) (net.Conn, error) { return nil, syscall.EMFILE }}
	at := func(url string) outbound.Destination {
		return openWith(t, config, &credentials.SQS{QueueURL: url + "/1/orders", Region: "eu-west-1", AccessKeyID: "A", SecretAccessKey: secretKey})
	}
	for _, url := range []string{"https://10.0.0.1", "http://11.0.0.1"} {
		result := queuetest.Send(t, at(url), queuetest.Request("", `1`))
		require.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED, result.Attempt.GetErrorKind(), url)
		require.Equal(t, profile.Fail, result.Verdict)
	}
	_, err := at("https://11.0.0.1").Send(t.Context(), queuetest.Request("", `1`))
	require.True(t, egress.IsExhaustion(err))
}

func TestOnlyThePartnersKeyIsUsed(t *testing.T) {
	operators := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the operator's server was asked for %s", r.URL)
	}))
	defer operators.Close()
	shared := filepath.Join(t.TempDir(), "shared")
	require.NoError(t, os.WriteFile(shared, []byte("[default]\naws_access_key_id=OPERATOR\naws_secret_access_key=s\nendpoint_url="+operators.URL), 0o600))
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "OPERATOR", "AWS_SECRET_ACCESS_KEY": "s", "AWS_SESSION_TOKEN": "OPERATOR", "AWS_REGION": "us-east-1",
		"AWS_CONFIG_FILE": shared, "AWS_SHARED_CREDENTIALS_FILE": shared, "AWS_ENDPOINT_URL": operators.URL, "AWS_ENDPOINT_URL_SQS": operators.URL,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT": operators.URL, "AWS_CONTAINER_CREDENTIALS_FULL_URI": operators.URL,
		"AWS_EXECUTION_ENV": "OPERATOR", "AWS_SDK_UA_APP_ID": "OPERATOR",
	} {
		t.Setenv(name, value)
	}

	queue, messages := recording(t, "orders")
	connector := connectorFor(egress.New(queuetest.Loopback()))
	// The second endpoint knows only the id of the first one's key.
	for _, queue.SecretAccessKey = range []string{secretKey, "a-guess"} {
		to, err := connector.Open(credentials.Credentials{SQS: queue, Secret: queuetest.Secret})
		require.NoError(t, err)
		queuetest.Deliver(t, to, queuetest.Request("", `1`))
		m := <-messages
		require.NotContains(t, fmt.Sprint(m.request.Header), "OPERATOR")
		require.Equal(t, m.authorizationWith(t, queue), m.request.Header.Get("Authorization"))
	}
}

// authorizationWith signs the request again as SQS would, to check it.
func (s sent) authorizationWith(t *testing.T, queue *credentials.SQS) string {
	again, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.request.Host+s.request.RequestURI, strings.NewReader(string(s.raw)))
	require.NoError(t, err)
	_, signed, _ := strings.Cut(s.request.Header.Get("Authorization"), "SignedHeaders=")
	signed, _, _ = strings.Cut(signed, ",")
	for name := range strings.SplitSeq(signed, ";") {
		if name != "host" && name != "content-length" {
			again.Header.Set(name, s.request.Header.Get(name))
		}
	}
	at, err := time.Parse("20060102T150405Z", s.request.Header.Get("X-Amz-Date"))
	require.NoError(t, err)
	key := aws.Credentials{AccessKeyID: queue.AccessKeyID, SecretAccessKey: queue.SecretAccessKey}
	require.NoError(t, v4.NewSigner().SignHTTP(t.Context(), key, again, fmt.Sprintf("%x", sha256.Sum256(s.raw)), "sqs", queue.Region, at))
	return again.Header.Get("Authorization")
}
