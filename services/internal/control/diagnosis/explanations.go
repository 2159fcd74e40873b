package diagnosis

import (
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

var explanations = map[Reason]struct{ cause, remedy string }{
	Reason(endpoint.TooManyFailures): {"Too many attempts in a row failed.", "Once it works again, enable it and replay what it missed."},
	Reason(endpoint.DisablingStatus): {"It responded with a status that asks us to stop.", "If the partner still wants webhooks, enable it and replay what it missed."},
	Reason(endpoint.Manual):          {"Someone switched it off.", "Enable it if it should get webhooks again."},
	Reason(endpoint.Suspended):       {"We suspended it.", "Enable it to lift that, which its partner cannot do."},

	AttemptsFail:    {"Its attempts fail.", "Read the latest error, and tell the partner."},
	FilterError:     {"Its filter fails, so events are skipped.", "The partner must correct the filter."},
	TransformError:  {"Its transform fails, so events are not sent.", "The partner must correct the transform. Then replay the events."},
	ConversionError: {"We cannot convert events to its payload version.", "Correct from_next in the config file. Then replay the events."},

	Reason(health.WaitPaused):     {"Someone paused it.", "Resume it before its deliveries have waited for --max-parked-age."},
	Reason(health.WaitFailing):    {"It has started to fail, and is in its grace period.", "One success lets its deliveries go. If none comes, tell the partner."},
	Reason(health.WaitRetryAfter): {"It asked us to wait, with Retry-After.", "Sending resumes at the time that it asked for."},
	Reason(health.WaitOutage):     {"A fault in our network keeps us from reaching it.", "Fix the network. Sending then resumes."},
	Reason(health.WaitInternal):   {"Its sender cannot make requests to it.", `Search the senders' logs for "cannot make an attempt".`},
	Reason(health.WaitSlots):      {"Its sender is short of slots.", SlotsRemedy},

	Reason(health.WaitPull):        {"Its consumer has stopped, is too slow, or does not acknowledge.", "Tell the partner."},
	Reason(health.WaitOrder):       {"Deliveries wait behind earlier ones with their ordering key.", "Retry the key's first delivery, or give it up."},
	Reason(health.WaitRateLimit):   {"Events come faster than its rate limit allows.", "If the partner agrees, raise its rate limit."},
	Reason(health.WaitConcurrency): {"Events come faster than it responds.", "The partner must respond sooner, or allow more requests at a time."},
}

// SlotsRemedy is what to do about a shortage of slots.
const SlotsRemedy = "Add senders, or raise --max-in-flight."

// Cause says in a sentence what is wrong.
func (p Problem) Cause() string { return explanations[p.Reason].cause }

// Remedy says what to do about it.
func (p Problem) Remedy() string { return explanations[p.Reason].remedy }
