// Package topics names Hookferry's Kafka topics and consumer groups, creates
// the topics, and builds the records that go on them.
package topics

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Prefix begins the name of every topic and group of one installation.
type Prefix string

// The services that consume, each as a group of its own.
const (
	Fanout    = "fanout"
	Sender    = "sender"
	Retrier   = "retrier"
	Projector = "projector"
)

// Events is where upstream services produce.
func (p Prefix) Events() string { return string(p) + ".events" }

// PrefixOfEvents undoes Events.
func PrefixOfEvents(topic string) Prefix {
	return Prefix(strings.TrimSuffix(topic, Prefix("").Events()))
}

// Overflow holds the events of tenants that are over their budget, until the senders have room for them.
func (p Prefix) Overflow() string { return string(p) + ".overflow" }

// Deliveries holds the attempts that are ready to be made.
func (p Prefix) Deliveries() string { return string(p) + ".deliveries" }

// Log holds the history of events and deliveries.
func (p Prefix) Log() string { return string(p) + ".log" }

// Dead holds the records that could not be used.
func (p Prefix) Dead() string { return string(p) + ".dead" }

// Retry names the topic where the given attempt waits for its delay. Each topic has one delay, so its records come due in
// order even if profiles are edited.
func (p Prefix) Retry(attempt int, delay time.Duration) string {
	return p.RetryStem() + strconv.Itoa(attempt) + "." + profile.FormatDelay(delay)
}

// RetryPattern matches every delay topic, those of removed profiles too.
func (p Prefix) RetryPattern() string {
	return "^" + regexp.QuoteMeta(p.RetryStem()) + `\d+\.\d+[a-z]+$`
}

// RetryStem begins the name of every delay topic.
func (p Prefix) RetryStem() string { return string(p) + ".retry." }

// IsRetry reports whether topic is one of this installation's delay topics.
func (p Prefix) IsRetry(topic string) bool { return strings.HasPrefix(topic, p.RetryStem()) }

// AllGroups names every consumer group.
func (p Prefix) AllGroups() []string {
	return []string{p.Group(Fanout), p.Group(Sender), p.Group(Retrier), p.Group(Projector)}
}

// Group names a service's consumer group.
func (p Prefix) Group(service string) string { return string(p) + "." + service }

// Reader names the group that consumes topic, if it is one of this installation's.
func (p Prefix) Reader(topic string) (group string, ok bool) {
	switch {
	case topic == p.Events(), topic == p.Overflow():
		return p.Group(Fanout), true
	case topic == p.Deliveries():
		return p.Group(Sender), true
	case topic == p.Log(), topic == p.Dead():
		return p.Group(Projector), true
	case p.DelayOf(topic) > 0:
		return p.Group(Retrier), true
	}
	return "", false
}

// DelayOf is how long the records of a delay topic wait. It is 0 for any other topic.
func (p Prefix) DelayOf(topic string) time.Duration {
	attemptAndDelay, isDelayTopic := strings.CutPrefix(topic, p.RetryStem())
	if !isDelayTopic {
		return 0
	}
	_, text, _ := strings.Cut(attemptAndDelay, ".")
	delay, _ := time.ParseDuration(text)
	return delay
}
