package webhook_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

const (
	clientSecret = "the-Client-s3cret"
	tokenServer  = hookferryv1.AttemptError_ATTEMPT_ERROR_TOKEN_SERVER
)

// bank is a transport with a token server, and an endpoint that takes only the latest token. It suits virtual time.
type bank struct {
	t           *testing.T
	client      outbound.Connector
	request     testRequest
	destination outbound.Destination

	asked, issued, posts atomic.Int32
	// tokenFault and receive replace the usual behaviour. They are set only while no request is under way.
	tokenFault func(http.ResponseWriter, *http.Request) error
	receive    http.HandlerFunc
}

func withBank(t *testing.T, test func(*testing.T, *bank)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bank{t: t, request: requestWithOAuth2(t, shopURL, "http://login.test/token")}
		b.client = webhook.NewClient(webhook.Config{Transport: b})
		b.destination = open(t, b.client, b.request.endpoint)
		test(t, b)
	})
}

func requestWithOAuth2(t *testing.T, endpointURL, tokenURL string) testRequest {
	return requestTo(t, "localoy", credentials.Credentials{URL: endpointURL, Secret: secret, Headers: map[string]string{"X-Key": "for the endpoint"},
		OAuth2: &credentials.OAuth2{TokenURL: tokenURL, ClientID: "shop", ClientSecret: clientSecret, Scopes: []string{"a", "b"}, Audience: "hooks"},
	})
}

func (b *bank) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	time.Sleep(10 * time.Millisecond)
	if r.URL.Path == "/token" {
		b.asked.Add(1)
		if b.tokenFault == nil {
			b.issue(w, r)
		} else if err := b.tokenFault(w, r); err != nil {
			return nil, err
		}
		return w.Result(), nil
	}
	b.posts.Add(1)
	if b.receive != nil {
		b.receive(w, r)
	} else if r.Header.Get("Authorization") != fmt.Sprint("Bearer token-", b.issued.Load()) {
		w.WriteHeader(http.StatusUnauthorized)
	}
	return w.Result(), r.Context().Err()
}

func (b *bank) issue(w http.ResponseWriter, r *http.Request) {
	assert.NoError(b.t, r.ParseForm())
	assert.Equal(b.t, url.Values{"grant_type": {"client_credentials"}, "scope": {"a b"}, "audience": {"hooks"}}, r.PostForm)
	assert.Empty(b.t, r.Header.Get("X-Key"))
	fmt.Fprintf(w, `{"access_token": "token-%d", "expires_in": 3600}`, b.issued.Add(1))
}

func (b *bank) revoke() { b.issued.Add(1) }

func (b *bank) send() delivery.Result { return sendTo(b.t, b.destination, b.request.Request) }

// sendAtOnce makes 20 concurrent attempts.
func (b *bank) sendAtOnce(want profile.Verdict) {
	var sending sync.WaitGroup
	for range 20 {
		sending.Go(func() {
			result, err := b.destination.Send(b.t.Context(), b.request.Request)
			if assert.NoError(b.t, err) {
				assert.Equal(b.t, want, result.Verdict, result.Attempt.GetError())
			}
		})
	}
	sending.Wait()
}

func failing(err error) func(http.ResponseWriter, *http.Request) error {
	return func(http.ResponseWriter, *http.Request) error { return err }
}

func TestOneTokenServesManyAttemptsAndAReopenedDestination(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.sendAtOnce(profile.Delivered)
		assert.Equal(t, profile.Delivered, send(t, b.client, b.request).Verdict)
		assert.EqualValues(t, 1, b.asked.Load())

		b.request.endpoint.OAuth2.ClientSecret = "a new secret"
		assert.Equal(t, profile.Delivered, send(t, b.client, b.request).Verdict)
		assert.EqualValues(t, 2, b.asked.Load())
	})
}

func TestATokenIsRenewedEarlyAndOutlastsAFailedRenewal(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.receive = func(http.ResponseWriter, *http.Request) {}
		b.send()
		time.Sleep(58*time.Minute + time.Second)
		b.tokenFault = failing(syscall.ECONNREFUSED)
		b.sendAtOnce(profile.Delivered)
		time.Sleep(time.Minute)
		synctest.Wait()
		assert.EqualValues(t, 2, b.asked.Load())

		b.tokenFault = nil
		assert.EqualValues(t, 10, b.send().Attempt.GetDurationMs(), "the attempt does not wait for the renewal")
		time.Sleep(10 * time.Minute)
		b.sendAtOnce(profile.Delivered)
		assert.EqualValues(t, 3, b.asked.Load())
	})
}

func TestRefusedAttemptsShareOneNewToken(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.send()
		for range 5 {
			b.revoke()
			b.sendAtOnce(profile.Delivered)
		}
		assert.EqualValues(t, 1+5, b.asked.Load())
		assert.EqualValues(t, 1+5*20*2, b.posts.Load())
	})
}

func TestAReceiverThatAlwaysRefusesCausesFewTokenRequests(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.receive = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }
		assert.Contains(t, b.send().Attempt.GetError(), "even to a new access token")
		assert.EqualValues(t, 2, b.posts.Load())
		for range 100 {
			b.sendAtOnce(profile.Fail)
			time.Sleep(500 * time.Millisecond)
		}
		assert.EqualValues(t, 2+5, b.asked.Load(), "after 1, 2, 4, 8 and 16 seconds")
	})
}

func TestADeliveryThatIsDeniedANewTokenIsRetried(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.receive = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }
		require.Equal(t, profile.Fail, b.send().Verdict)
		b.receive = nil
		require.Equal(t, profile.Delivered, b.send().Verdict)
		b.revoke()
		assert.Equal(t, profile.Retry, b.send().Verdict)
		time.Sleep(time.Second)
		assert.Equal(t, profile.Delivered, b.send().Verdict)
	})
}

func TestATokenServerThatIsDownIsThePartnersFailure(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.tokenFault = failing(syscall.ECONNREFUSED)
		result := b.send()
		requireRetried(t, result, tokenServer, "The partner's token server is down or cannot be reached. Connection refused by login.test")
		assert.False(t, result.TokenFailure.Responded)
		for range 100 {
			b.sendAtOnce(profile.Retry)
			time.Sleep(500 * time.Millisecond)
		}
		assert.EqualValues(t, 1+5, b.asked.Load())
		assert.Zero(t, b.posts.Load())

		b.tokenFault = nil
		test := b.request.Request
		test.Test = true
		assert.Equal(t, profile.Delivered, sendTo(t, b.destination, test).Verdict, "a test does not wait for the pause")
		assert.Equal(t, profile.Retry, b.send().Verdict)
		time.Sleep(30 * time.Second)
		b.sendAtOnce(profile.Delivered)
	})
}

func TestATokenServersStatusIsNotJudgedAsTheEndpoints(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.send()
		b.revoke()
		b.tokenFault = func(w http.ResponseWriter, _ *http.Request) error {
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusGone)
			return nil
		}
		result := b.send()
		requireRetried(t, result, tokenServer, "gave no access token. It answered 410 Gone")
		assert.True(t, result.TokenFailure.Responded)
		time.Sleep(119 * time.Second)
		b.sendAtOnce(profile.Retry)
		assert.EqualValues(t, 2, b.asked.Load())
		assert.EqualValues(t, 2, b.posts.Load(), "the revoked token is not sent again")
	})
}

func TestTheAttemptsTimeoutCoversTheTokenRequests(t *testing.T) {
	hanging := func(_ http.ResponseWriter, r *http.Request) error {
		<-r.Context().Done()
		return r.Context().Err()
	}
	withBank(t, func(t *testing.T, b *bank) {
		b.tokenFault = hanging
		result := b.send()
		requireRetried(t, result, tokenServer, "login.test did not answer in time")
		assert.EqualValues(t, 9000, result.Attempt.GetDurationMs())
	})
	withBank(t, func(t *testing.T, b *bank) {
		b.send()
		b.tokenFault, b.receive = hanging, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(8 * time.Second)
			w.WriteHeader(http.StatusUnauthorized)
		}
		result := b.send()
		requireRetried(t, result, tokenServer, "when the attempt timed out")
		assert.EqualValues(t, 10_000, result.Attempt.GetDurationMs())
		time.Sleep(time.Minute) // The fetch outlives the attempt.
	})
}

func TestOurOwnFaultOnTheWayToTheTokenServerStaysOurs(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		for _, fault := range []error{egress.ErrProxy, syscall.EMFILE} {
			b.tokenFault = failing(fault)
			_, err := b.destination.Send(t.Context(), b.request.Request)
			require.ErrorIs(t, err, fault)
		}
		b.tokenFault = failing(io.EOF)
		_, err := trySend(t.Context(), webhook.NewClient(webhook.Config{Transport: b, CheckRoute: func(context.Context) error { return egress.ErrResolver }}), b.request)
		require.ErrorIs(t, err, egress.ErrResolver)

		b.tokenFault = nil
		assert.Equal(t, profile.Delivered, b.send().Verdict, "it is not remembered against the partner")
	})
}

func TestEchoedTokensAndSecretsAreMasked(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		var seen string
		b.receive = func(w http.ResponseWriter, r *http.Request) {
			seen += r.Header.Get("Authorization") + " "
			w.Header().Set("WWW-Authenticate", seen)
			http.Error(w, seen, http.StatusUnauthorized)
		}
		result := b.send()
		assert.Equal(t, "Bearer ******** Bearer ******** \n", result.Attempt.GetResponse().GetBody())
		assert.NotContains(t, result.Attempt.String(), "token-")
		preview, err := b.destination.Preview(b.request.Request)
		require.NoError(t, err)
		assert.Equal(t, credentials.Mask, headerMap(preview.GetHeaders())["Authorization"])
		assert.Equal(t, credentials.Mask, headerMap(result.Attempt.GetRequest().GetHeaders())["Authorization"])

		time.Sleep(time.Hour)
		b.tokenFault = func(w http.ResponseWriter, r *http.Request) error {
			w.WriteHeader(http.StatusUnauthorized)
			_, err := fmt.Fprintf(w, `{"error": "no", "error_description": "%s %s token-2"}`, cmp.Or(r.Header.Get("Authorization"), "form"), clientSecret)
			return err
		}
		requireRetried(t, b.send(), tokenServer, "(no: Basic ******** ******** ********)")
	})
}

func TestABatchGetsANewTokenToo(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.send()
		b.revoke()
		results, err := b.destination.(outbound.Batcher).SendBatch(t.Context(), []outbound.Request{b.request.Request, b.request.Request})
		require.NoError(t, err)
		require.Len(t, results, 2)
		for _, result := range results {
			assert.Equal(t, profile.Delivered, result.Verdict)
			assert.NotContains(t, result.Attempt.String(), "token-")
		}
	})
}

func TestTheTokenURLPassesTheGuard(t *testing.T) {
	network := responding(status(302, "Location: http://shop.test/token\r\n"))
	result := network.send(t, requestWithOAuth2(t, shopURL, "http://127.0.0.2/token"))
	assert.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED, result.Attempt.GetErrorKind())
	assert.Equal(t, profile.Fail, result.Verdict)
	assert.Zero(t, network.dials.Load())

	requireRetried(t, network.send(t, requestWithOAuth2(t, shopURL, "http://login.test/token")), tokenServer, "Redirects are not followed")
	assert.EqualValues(t, 1, network.dials.Load())
}

func TestAnEndlessAnswerOfATokenServerIsCutOff(t *testing.T) {
	network := serving(t, func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 32<<10))
		}
	})
	requireRetried(t, network.send(t, requestWithOAuth2(t, shopURL, "http://login.test/token")), tokenServer, "more than 128 KiB")
}
