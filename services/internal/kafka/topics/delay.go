package topics

import (
	"strings"
	"time"
)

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
