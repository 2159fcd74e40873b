package sender

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// identityProvider serves every tenant under a host name of its own, with tokens that soon expire.
type identityProvider struct {
	*harness
	down atomic.Bool
}

func newIdentityProvider(h *harness, tenants int) (p *identityProvider, endpointIDs []string) {
	p = &identityProvider{harness: h}
	h.config.Outbound = webhook.NewClient(webhook.Config{Transport: p})
	for i := range tenants {
		name := "bank-" + strconv.Itoa(i)
		oauth2 := &credentials.OAuth2{TokenURL: "http://" + name + ".login.test/token", ClientID: name, ClientSecret: "its-secret"}
		endpointIDs = append(endpointIDs, h.endpointWith(name, name+".test", oauth2, promptly))
	}
	return p, endpointIDs
}

func (p *identityProvider) RoundTrip(request *http.Request) (*http.Response, error) {
	switch {
	case request.URL.Path != "/token":
		return p.harness.RoundTrip(request)
	case p.down.Load():
		return nil, syscall.ECONNREFUSED
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"access_token": "a-token", "expires_in": 20}`))}, nil
}

func TestAnIdentityProvidersOutageIsNotTakenForOurs(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		provider, endpointIDs := newIdentityProvider(h, 12)
		h.startDelivering(endpointIDs...)
		provider.down.Store(true)
		for range 8 {
			h.trickle(5*time.Second, time.Second, endpointIDs...)
			require.Empty(t, h.holds().Causes)
		}
		blamed := map[string]bool{}
		for _, state := range h.outcomes() {
			if state.GetAttempt().GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_TOKEN_SERVER {
				blamed[state.GetEndpointId()] = true
			}
		}
		assert.Len(t, blamed, len(endpointIDs))
	})
}

func TestATokenThatExpiresInOurOutageUsesNoAttempt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		provider, endpointIDs := newIdentityProvider(h, 2)
		endpointIDs = append(endpointIDs, h.tenants(10, 10)...)
		queued, _ := h.startDelivering(endpointIDs...)
		provider.down.Store(true)
		h.setResponders(endpointIDs, refused)
		queued = append(queued, h.trickle(5*time.Second, time.Minute, endpointIDs...)...)
		assert.Equal(t, []redis.OutageCause{redis.NoResponses}, h.holds().Causes)

		provider.down.Store(false)
		h.setResponders(endpointIDs, promptly)
		time.Sleep(time.Minute)
		assertDeliveredAtFirstAttempt(t, h, len(queued))
	})
}
