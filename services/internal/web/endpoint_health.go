package web

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// An endpoint's health says so once its oldest delivery has waited this long to be pulled, or for its ordering key.
const pullOverdue, keyOverdue = 5 * time.Minute, time.Minute

// diagnosis is an endpoint's health: a badge, and a sentence that explains it.
type diagnosis struct {
	Badge
	reason string
}

func (e EndpointView) Badge() Badge      { return e.diagnose().Badge }
func (e EndpointView) Condition() string { return e.diagnose().reason }

// diagnose takes success and failure from the delivery log, because the count in Redis can be lost or reset.
func (e EndpointView) diagnose() diagnosis {
	latest := e.LastDay.Latest
	switch {
	case e.Suspended():
		return diagnosis{Bad("Suspended"), e.Say("Suspended by the sender of these webhooks", "Suspended by an admin")}
	case e.Health.Disabled():
		return diagnosis{Bad("Disabled"), e.whyDisabled()}
	case e.Damaged():
		return diagnosis{Bad("Damaged"), "Its stored " + e.Secrets() + " are damaged, so it needs a repair"}
	case e.Paused():
		return diagnosis{Idle("Paused"), "Deliveries wait until it is resumed"}
	case e.OurOutage():
		return diagnosis{Warn("Delayed"), "A problem on our side is holding up its deliveries"}
	case e.Failing():
		return diagnosis{Warn("Failing"), e.howFailing()}
	case e.LogDown:
		return diagnosis{Idle("Enabled"), "Its latest attempts cannot be shown at the moment"}
	case e.Unsent.InTransform():
		return diagnosis{Warn("Transform error"), "Events were not sent, because its transform failed for them"}
	case e.Unsent.InConversion():
		return diagnosis{Warn("Conversion error"), "Events were not sent, because we could not convert them to its payload version"}
	case e.Unsent.InFilter():
		return diagnosis{Warn("Skipping"), "Events were skipped, because its filter has an error"}
	case e.IsPull() && e.Backlog.Count > 0 && time.Since(e.Backlog.Since) > pullOverdue:
		return diagnosis{Warn("Waiting"), e.Say("Events are waiting for your program to pull and acknowledge them", "Events are waiting for its consumer to pull and acknowledge them")}
	case e.Backlog.Count > 0 && e.WaitReason() == health.WaitOrder && time.Since(e.Backlog.Since) > keyOverdue:
		return diagnosis{Warn("Waiting"), "Some deliveries wait for an earlier one with their ordering key"}
	case latest.FailedAt.After(latest.DeliveredAt):
		return diagnosis{Idle("Ready"), "No event has been " + e.Sent() + " since it was enabled"}
	case latest.DeliveredAt.IsZero():
		return diagnosis{Idle("Ready"), "No event was " + e.Sent() + " in the last 24 hours"}
	case e.IsPull():
		return diagnosis{Good("Healthy"), e.Say("Your program has pulled and acknowledged the latest event", "Its consumer has pulled and acknowledged the latest event")}
	}
	return diagnosis{Good("Healthy"), "The latest attempt to send it an event succeeded"}
}

// Failing reports whether an attempt since the endpoint was enabled has failed, with no success after it.
func (e EndpointView) Failing() bool {
	latest := e.LastDay.Latest
	// An epoch is a Unix time in milliseconds.
	return e.Counting() || latest.FailedAt.After(latest.DeliveredAt) && latest.FailedAt.UnixMilli() >= e.Health.Epoch
}

// Counting reports whether Redis has a count of failures that the log does not contradict. Redis knows of a failure first.
func (e EndpointView) Counting() bool {
	return e.Health.Failures > 0 && !e.LastDay.DeliveredAt.After(e.Health.FailingSince)
}

func (e EndpointView) whyDisabled() string {
	switch e.Health.DisabledReason {
	case endpoint.Manual:
		return "Switched off by hand"
	case endpoint.DisablingStatus:
		return "It responded with a status that asks us to stop (" + e.Rules.DisableOn.String() + ")"
	}
	return "Too many attempts in a row failed"
}

func (e EndpointView) howFailing() string {
	switch failures, threshold := e.Health.Failures, e.Rules.DisableAfter; {
	case e.IsPull():
		return e.Say("Your program did not acknowledge an event in time", "Its consumer did not acknowledge an event in time")
	case !e.Counting():
		return "The latest attempt to send it an event failed"
	case e.InGrace():
		return "It has started to fail, so we are holding deliveries back"
	case threshold.Failures == 0:
		return fmt.Sprintf("Failures in a row: %d", failures)
	case threshold.Duration > 0:
		return fmt.Sprintf("Failures in a row: %d. It is disabled at %d or more over %s", failures, threshold.Failures, Duration(threshold.Duration))
	default:
		return fmt.Sprintf("%d of %d failures until it is disabled", failures, threshold.Failures)
	}
}

// HasSlowBacklog leaves out the deliveries that wait for their keys or to be pulled, which have their own parts of the page.
func (e EndpointView) HasSlowBacklog() bool {
	return e.Backlog.Count > 0 && e.WaitReason() != health.WaitOrder && e.WaitReason() != health.WaitPull
}

// WaitExplanation says what sets the pace of the endpoint's backlog.
func (e EndpointView) WaitExplanation() string {
	if e.Damaged() {
		return "The endpoint needs a repair."
	}
	switch e.WaitReason() {
	case health.WaitPaused:
		return "The endpoint is paused."
	case health.WaitRetryAfter:
		return e.Say("Your endpoint asked us to hold off, with Retry-After.", "The endpoint asked us to hold off, with Retry-After.")
	case health.WaitOutage, health.WaitInternal:
		return "We cannot reach the endpoint because of a problem on our side. Nothing counts against it, and sending resumes by itself."
	case health.WaitSlots:
		return e.Say("Your endpoint could take more, but we are at our own limit of requests at a time. You need not change anything.", "The senders are short of slots. Raise --max-in-flight, or add a sender.")
	case health.WaitFailing:
		return "They go out as soon as one delivery succeeds."
	case health.WaitRateLimit:
		return fmt.Sprintf("They go out at its rate limit of %g a second.", e.RateLimit)
	}
	if e.Capacity.ResponseTime == 0 {
		return fmt.Sprintf("They go out as fast as it responds, %d at a time.", e.Concurrency)
	}
	return fmt.Sprintf("Its responses take %s, and we send %d at a time, so about %s a second go out. %s",
		Millis(e.Capacity.ResponseTime), e.Concurrency, humanize.FtoaWithDigits(e.Capacity.PerSecond(), 2),
		e.Say("Respond sooner, or allow more requests at a time.", "The partner can respond sooner, or allow more requests at a time."))
}
