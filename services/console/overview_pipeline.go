package console

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/web"
)

// pipeline is the picture of the stages that an event passes.
type pipeline struct {
	Stages []stage
	// Window is the time that the rates are the mean of, or 0 if there are none.
	Window time.Duration
}

type stage struct {
	ID, Name string
	// Rate is in records a second, and Unit says what happens to them.
	Rate, Unit string
	// Facts begin with its lag.
	Facts []string
	// Flow says where its records come from or go, which the picture shows with arrows.
	Flow string
	// Badge is zero unless a finding is about the stage.
	Badge web.Badge
}

func newPipeline(r control.Report) pipeline {
	if r.Status.Kafka == nil {
		return pipeline{}
	}
	kafka, rates := r.Status.Kafka, cmp.Or(r.Status.Kafka.Rates, &status.Rates{})
	fanout, sender := kafka.Group(topics.Fanout), kafka.Group(topics.Sender)
	retrier, projector := kafka.Group(topics.Retrier), kafka.Group(topics.Projector)
	parked, letters := []string{}, []string{"Count unknown"}
	if stored := r.Status.Database; stored != nil {
		parked = []string{humanize.Comma(stored.ParkedDeliveries+stored.QueuedInOrder+stored.QueuedForPull) + " in backlogs"}
		letters = []string{humanize.Comma(stored.DeadLettersLastHour) + " in the last hour", humanize.Comma(stored.DeadLetters) + " in all"}
	}
	rate := func(perSecond float64) string {
		if kafka.Rates == nil {
			return "–"
		}
		return formatRate(perSecond)
	}
	window := time.Duration(rates.Seconds) * time.Second
	if window > time.Minute {
		window = window.Round(time.Minute)
	}
	p := pipeline{Window: window, Stages: []stage{
		{
			ID: "events", Name: "Events", Rate: rate(rates.Events), Unit: "published", Flow: "From producers, to fan-out.",
			Facts: []string{humanize.Comma(fanout.Lag) + " waiting", humanize.Comma(kafka.OverflowEvents) + " in overflow"},
		},
		{ID: topics.Fanout, Name: "Fan-out", Rate: rate(rates.Fanout), Unit: "handled", Flow: "To the deliveries, or the dead letters.", Facts: serviceFacts(fanout)},
		{
			ID: "deliveries", Name: "Deliveries", Rate: rate(rates.Deliveries), Unit: "queued", Flow: "To the sender.",
			Facts: append([]string{humanize.Comma(sender.Lag) + " waiting or in flight"}, parked...),
		},
		{ID: topics.Sender, Name: "Sender", Rate: rate(rates.Sender), Unit: "handled", Flow: "To partners. Results go to the log.", Facts: serviceFacts(sender)},
		{ID: topics.Projector, Name: "Log", Rate: rate(rates.Projector), Unit: "entries", Flow: "From fan-out and the sender.", Facts: serviceFacts(projector)},
		{
			ID: topics.Retrier, Name: "Retries", Rate: rate(rates.Retries), Unit: "scheduled", Flow: "From the sender, back to the deliveries.",
			Facts: append(serviceFacts(retrier), humanize.Comma(kafka.WaitingRetries)+" not yet due"),
		},
		{ID: "dead", Name: "Dead letters", Rate: rate(rates.DeadLetters), Unit: "rejected", Flow: "From fan-out.", Facts: letters},
	}}
	// The worst finding comes first, so it is marked last.
	for _, f := range slices.Backward(r.Findings) {
		mark := stageMarks[f.Code]
		if i := slices.IndexFunc(p.Stages, func(s stage) bool { return s.ID == cmp.Or(mark.stage, f.Subject) }); i >= 0 && mark.text != "" {
			p.Stages[i].Badge = web.Badge{Tone: severityTones[f.Severity], Text: mark.text}
		}
	}
	return p
}

// stageMarks says which stage a finding is about, unless that is its subject.
var stageMarks = map[diagnosis.Code]struct{ stage, text string }{
	diagnosis.NoMembers:     {"", "Not running"},
	diagnosis.RecordsLost:   {"", "Records lost"},
	diagnosis.Lag:           {"", "Behind"},
	diagnosis.NetworkOutage: {topics.Sender, "Outage"},
	diagnosis.InternalError: {topics.Sender, "Error"},
	diagnosis.ShortOfSlots:  {topics.Sender, "No slots"},
	diagnosis.SourceWaiting: {"events", "Source waits"},
	diagnosis.Overflow:      {"events", "Overflow"},
	diagnosis.DeadLetters:   {"dead", "New"},
}

func serviceFacts(g status.ConsumerGroup) []string {
	lag := "No lag"
	if behind := time.Duration(g.LagSeconds * float64(time.Second)); behind >= time.Hour {
		lag = web.Duration(behind.Truncate(time.Minute)) + " behind"
	} else if behind >= time.Second {
		lag = web.Duration(behind.Truncate(time.Second)) + " behind"
	} else if g.Lag > 0 {
		lag = "Under 1\u00a0s behind"
	}
	if g.Unused() {
		return []string{lag}
	}
	return []string{lag, web.Count(len(g.Members), "replica", "replicas")}
}

// formatRate keeps enough decimals that one record a minute is not 0.
func formatRate(perSecond float64) string {
	switch {
	case perSecond >= 10:
		return humanize.Comma(int64(math.Round(perSecond)))
	case perSecond >= 1:
		return humanize.Ftoa(math.Round(10*perSecond) / 10)
	}
	return humanize.Ftoa(math.Round(100*perSecond) / 100)
}
