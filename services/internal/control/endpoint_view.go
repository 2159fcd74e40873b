package control

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

// Endpoint is an endpoint as it may be shown to the principal who asked: its credentials are masked.
type Endpoint struct {
	*endpoint.Endpoint
	// PayloadVersion is the one in force. It is empty if there are no versions, and for an endpoint that receives notices.
	PayloadVersion string
	URL            string
	Headers        map[string]string
	// These are nil unless the endpoint has them. Their secrets are masked.
	OAuth2 *credentials.OAuth2
	TLS    *credentials.TLS
	SQS    *credentials.SQS
	Kafka  *credentials.Kafka
	// Certificate describes the client certificate in TLS, if it has one, and Authorities those of its CA.
	Certificate *credentials.Certificate
	Authorities []credentials.Certificate
	// PullURL is what a pull endpoint's consumers call. Only the result of Create has the PullToken.
	PullURL, PullToken string
	// Destination is one line for any kind: the URL, the queue's URL, kafka://brokers/topic, or the PullURL.
	Destination string
	// If there is a CredentialsError, then everything that comes from the credentials is empty.
	CredentialsError CredentialsError
	// Rules and Concurrency are the ones in force, defaults included.
	Rules       *profile.Profile
	Concurrency int
	Health      health.State
	// PublicKey is empty unless requests are signed with a key pair.
	PublicKey string
	// OverlapEnds has the end of each former secret that still signs, newest first.
	OverlapEnds []time.Time
	CreatedAt   time.Time
	Backlog     backlog.Summary
	// Capacity has a response time only if there is a backlog.
	Capacity health.Capacity
	// unreachable is set if the backlog is waiting for a fault on our side to end.
	unreachable health.WaitReason
}

// WaitReason says why its backlog waits.
func (e *Endpoint) WaitReason() health.WaitReason {
	return e.Health.WaitReason(e.Endpoint, e.Rules, e.Capacity, e.unreachable)
}

// AskedToWait reports whether the wait that the endpoint asked for with Retry-After is still on.
func (e *Endpoint) AskedToWait() bool { return time.Now().Before(e.Health.RetryAfterEnd) }

// OurOutage reports whether its deliveries are waiting because of a problem on the operator's side.
func (e *Endpoint) OurOutage() bool {
	return e.WaitReason().IsOurs() || e.Damaged()
}

// TakesEarlyAttempts reports whether a retry that is brought forward would be sent, and not held until something else happens.
func (e *Endpoint) TakesEarlyAttempts() bool {
	return !e.Health.Disabled() && !e.Paused() && !e.AskedToWait() && !e.OurOutage()
}

// Label is what pages call the endpoint: its description, or else its address.
func (e *Endpoint) Label() string {
	_, address, _ := strings.Cut(e.Destination, "://")
	if e.Kind == endpoint.Pull {
		address = "Pull endpoint " + e.ID
	}
	return cmp.Or(strings.TrimSpace(e.Description), address, e.ID)
}

// OverlapEnd is zero unless a former secret still signs.
func (e *Endpoint) OverlapEnd() time.Time {
	if len(e.OverlapEnds) == 0 {
		return time.Time{}
	}
	return e.OverlapEnds[0]
}

// CAExpiry is when the last of the Authorities expires. It is zero without any.
func (e *Endpoint) CAExpiry() (last time.Time) {
	for _, authority := range e.Authorities {
		if authority.ExpiresAt.After(last) {
			last = authority.ExpiresAt
		}
	}
	return last
}

// InGrace reports whether a burst of failures has the endpoint in its grace period.
func (e *Endpoint) InGrace() bool { return e.Health.InGrace(e.Rules, time.Now()) }

// GraceEnd is zero unless the endpoint is InGrace.
func (e *Endpoint) GraceEnd() time.Time {
	if !e.InGrace() {
		return time.Time{}
	}
	return e.Health.GraceSince.Add(e.Rules.GracePeriod)
}

func (es *Endpoints) newView(ctx context.Context, e *endpoint.Endpoint, state health.State) *Endpoint {
	// An endpoint that cannot be decrypted must not hide the others, nor its own other settings.
	creds, err := es.open(e)
	masked := creds.Masked()
	if !seesCredentials(ctx) {
		masked.URL = credentials.ShortenURL(masked.URL)
		if masked.OAuth2 != nil {
			masked.OAuth2.TokenURL = credentials.ShortenURL(masked.OAuth2.TokenURL)
		}
	}
	createdAt, _ := ids.Endpoint.Time(e.ID)
	view := &Endpoint{
		Endpoint:       e,
		PayloadVersion: es.payloadVersionOf(e),
		URL:            masked.URL,
		Headers:        masked.Headers,
		OAuth2:         masked.OAuth2,
		TLS:            masked.TLS,
		SQS:            masked.SQS,
		Kafka:          masked.Kafka,
		Destination:    masked.Destination(),
		Rules:          notice.ProfileFor(e.Tenant, e.ProfileIn(es.profiles)),
		Concurrency:    cmp.Or(e.MaxConcurrency, es.DefaultConcurrency),
		Health:         state.With(e.DisabledState),
		OverlapEnds:    creds.OverlapEnds(time.Now()),
		CreatedAt:      createdAt,
	}
	if masked.TLS != nil {
		view.Certificate, view.Authorities = masked.TLS.Describe()
	}
	if e.Kind == endpoint.Pull {
		view.PullURL = es.publicURL + "/v1/pull/" + e.ID
		view.Destination = view.PullURL
	}
	if err != nil {
		view.CredentialsError = credentialsErrorIn(err)
	} else if view.Rules.Signature == profile.SignatureEd25519 {
		view.PublicKey = credentials.PublicKey(creds.Secret)
	}
	return view
}

func (es *Endpoints) payloadVersionOf(e *endpoint.Endpoint) string {
	if e.Tenant == notice.Tenant {
		return ""
	}
	return cmp.Or(e.PayloadVersion, es.payloadVersions.Oldest())
}
