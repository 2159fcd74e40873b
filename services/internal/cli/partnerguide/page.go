package partnerguide

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// page is the template's data.
type page struct {
	Config
	Request, Batch string
}

// Offers reports whether partners can create endpoints of the named kind.
func (p page) Offers(name string) bool {
	return slices.ContainsFunc(p.Kinds, func(kind endpoint.Kind) bool { return kind.String() == name })
}

// OffersQueues reports whether a message may wait for long between its signing and its verification.
func (p page) OffersQueues() bool { return p.Offers("sqs") || p.Offers("kafka") }

// Prefix is the header prefix, spelled as it is sent.
func (p page) Prefix() string { return http.CanonicalHeaderKey(p.Profile.HeaderPrefix) }

// VersionHeader is the name of the header that has the payload version.
func (p page) VersionHeader() string { return p.Prefix() + payload.VersionHeader }

// SendsDefaultUserAgent reports whether neither the profile nor its custom signature sets User-Agent.
func (p page) SendsDefaultUserAgent() bool {
	custom := p.Profile.CustomSignature
	return p.Profile.UserAgent == "" && (custom == nil || !custom.Sets("User-Agent"))
}

// HasGracePeriod is false if the endpoint is disabled before the three failures that would begin a grace period.
func (p page) HasGracePeriod() bool {
	return p.Profile.GracePeriod > 0 && !p.Profile.DisableAfter.Met(2, 0)
}

// listedTrials is how many trial times the page gives.
const listedTrials = 5

// Trials are the times of the first few trials that follow the immediate one, before the grace period ends.
func (p page) Trials() (times []time.Duration) {
	for at := profile.NextTrial(0); at < p.Profile.GracePeriod && len(times) < listedTrials; at = profile.NextTrial(at) {
		times = append(times, at)
	}
	return times
}

// HasMoreTrials reports whether further trials come between those and the end.
func (p page) HasMoreTrials() bool {
	times := p.Trials()
	return len(times) > 0 && profile.NextTrial(times[len(times)-1]) < p.Profile.GracePeriod
}

// RetriedStatuses leaves out those that disable the endpoint, because no retry is sent after them.
func (p page) RetriedStatuses() string {
	return joinWords(slices.DeleteFunc(strings.Fields(p.Profile.RetryOn.String()), func(word string) bool {
		code, _ := strconv.Atoi(word)
		return p.Profile.DisableOn.Contains(code) || strings.Contains(p.Profile.DisableOn.String(), word)
	}), "or")
}
