package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

const (
	// groupCountWait is enough to count a million dead letters.
	groupCountWait = 4 * time.Second
	// maxCorrectionBytes has room for an event of 1 MiB, quoted as a string.
	maxCorrectionBytes = 4 << 20
)

// DeadLetterGroups is the dead letters by topic and cause.
type DeadLetterGroups struct {
	Groups    []DeadLetterGroup `json:"groups" nullable:"false" doc:"Up to 100, those with the most dead letters that were not republished first."`
	Unlisted  int64             `json:"unlisted" doc:"The dead letters of further groups."`
	Ungrouped int64             `json:"ungrouped" doc:"The dead letters that the projector has yet to give a group, as after an upgrade."`
	CountedAt time.Time         `json:"counted_at" doc:"Before the request, if there are too many to count each time."`
}

// DeadLetterGroup is the dead letters of one topic that have one cause.
type DeadLetterGroup struct {
	ID string `json:"id"`
	DeadLetterCause
	Topic       string             `json:"topic"`
	Count       int64              `json:"count"`
	Republished int64              `json:"republished"`
	FirstAt     time.Time          `json:"first_at"`
	LastAt      time.Time          `json:"last_at"`
	TenantCount int64              `json:"tenant_count" doc:"Records that name no tenant, or a list, are left out."`
	Tenants     []DeadLetterTenant `json:"tenants" nullable:"false" doc:"Up to 5, those with the most first. Only an admin key sees names that have no endpoint."`
}

// DeadLetterCause is why dead letters failed.
type DeadLetterCause struct {
	Cause   string `json:"cause" doc:"The reason, with … for each offset, id, number and quoted value."`
	Problem string `json:"problem" doc:"The cause in plain words."`
	Fix     string `json:"fix" doc:"What usually fixes it."`
	Origin  string `json:"origin" enum:"events,source,internal" doc:"The events topic, a source's topic, or one that only Hookferry should write to."`
}

// DeadLetterTenant is one tenant's share of a group.
type DeadLetterTenant struct {
	Tenant string `json:"tenant"`
	Count  int64  `json:"count"`
}

// DeadLetterDiagnosis is what can be done about a dead letter, or what became of it.
type DeadLetterDiagnosis struct {
	DeadLetterCause
	Forecast      string   `json:"forecast" enum:"accepted,refused,skipped,impossible,unknown,republished" doc:"What would become of the unchanged record now, or republished if it has been."`
	Why           *string  `json:"why" doc:"The reason for a forecast other than accepted or republished."`
	Correctable   bool     `json:"correctable" doc:"Whether it can be republished with another value."`
	FailedAgainAs *string  `json:"failed_again_as" doc:"The dead letter that its record became when it was republished."`
	EventID       *string  `json:"event_id" doc:"The event that it became, once that is in the delivery log."`
	EventTenants  []string `json:"event_tenants" nullable:"false" doc:"Up to 10 of that event's tenants."`
}

// DeadLetterCorrection is the value to publish in a dead letter's place.
type DeadLetterCorrection struct {
	Value string `json:"value" minLength:"1" doc:"The record's whole value, as text. The key and the headers stay."`
}

type correctDeadLetterInput struct {
	ID   string `path:"id"`
	Body DeadLetterCorrection
}

func (s *server) routeDeadLetterGroups() {
	const tag, path = "Dead letters", "/v1/dead-letters/{id}"
	route(s, operation(tag, "listDeadLetterGroups", "GET /v1/dead-letter-groups", http.StatusOK, "Count the dead letters by cause"),
		func(ctx context.Context, _ *struct{}) (DeadLetterGroups, error) {
			groups, err := s.Control.DeadLetters.Groups(ctx, groupCountWait)
			return deadLetterGroupsOf(groups), err
		})
	route(s, operation(tag, "diagnoseDeadLetter", "GET "+path+"/diagnosis", http.StatusOK, "Learn whether a dead letter would be accepted now, or what became of it"),
		func(ctx context.Context, in *idInput) (DeadLetterDiagnosis, error) { return s.diagnose(ctx, in.ID) })
	route(s, operation(tag, "republishDeadLetter", "POST "+path+"/republish", http.StatusOK, "Publish a dead letter again, unless it would fail again"),
		func(ctx context.Context, in *idInput) (DeadLetter, error) {
			return s.deadLetterAfter(ctx, in.ID, s.Control.DeadLetters.Republish(ctx, in.ID))
		})
	correct := operation(tag, "correctDeadLetter", "POST "+path+"/correct", http.StatusOK, "Publish a corrected record in a dead letter's place")
	correct.MaxBodyBytes = maxCorrectionBytes
	route(s, correct, func(ctx context.Context, in *correctDeadLetterInput) (DeadLetter, error) {
		return s.deadLetterAfter(ctx, in.ID, s.Control.DeadLetters.Correct(ctx, in.ID, []byte(in.Body.Value)))
	})
}

func (s *server) deadLetterAfter(ctx context.Context, id string, failure error) (DeadLetter, error) {
	if failure != nil {
		return DeadLetter{}, failure
	}
	letter, err := s.Control.DeadLetters.Get(ctx, id)
	return deadLetterOf(letter), err
}

func (s *server) diagnose(ctx context.Context, id string) (DeadLetterDiagnosis, error) {
	d, err := s.Control.DeadLetters.Diagnose(ctx, id)
	if err != nil {
		return DeadLetterDiagnosis{}, err
	}
	out := DeadLetterDiagnosis{
		DeadLetterCause: causeOf(d.DeadLetter), Forecast: cmp.Or(string(d.Forecast.Verdict), "republished"), Why: orNull(d.Forecast.Why),
		Correctable: d.Correctable, FailedAgainAs: orNull(d.SuccessorID), EventTenants: []string{},
	}
	events, err := s.Control.DeadLetters.Events(ctx, d)
	for _, e := range events {
		out.EventID, out.EventTenants = &e.ID, append(out.EventTenants, e.Tenant)
	}
	return out, err
}

func causeOf(letter control.DeadLetter) DeadLetterCause {
	advice := letter.Advice()
	return DeadLetterCause{Cause: letter.Cause(), Problem: advice.Problem, Fix: advice.Fix, Origin: string(letter.Origin)}
}

func deadLetterGroupsOf(all control.DeadLetterGroups) DeadLetterGroups {
	out := DeadLetterGroups{Groups: []DeadLetterGroup{}, Unlisted: all.Unlisted, Ungrouped: all.Ungrouped, CountedAt: all.CountedAt.UTC().Truncate(time.Millisecond)}
	for _, g := range all.Groups {
		tenants := make([]DeadLetterTenant, len(g.Tenants))
		for i, share := range g.Tenants {
			tenants[i] = DeadLetterTenant(share)
		}
		out.Groups = append(out.Groups, DeadLetterGroup{
			ID: g.ID, DeadLetterCause: causeOf(g.Latest), Topic: g.Latest.Topic, Count: g.Count, Republished: g.Republished,
			FirstAt: g.FirstAt(), LastAt: g.Latest.Timestamp, TenantCount: g.TenantCount, Tenants: tenants,
		})
	}
	return out
}
