// Package redis keeps each endpoint's failure count and disabled flag in Redis,
// and the claims that keep a repeated record from forking a retry chain. All of
// it can be lost: the flag is in SQL too, and counts start again from 0.
package redis

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// takeGrace reads the field that apply.lua keeps beside an entry. One that names other
// failures is left over: a release that knows no grace period has reset the count.
func takeGrace(s *health.State, field string) {
	if field == "" {
		return
	}
	var failingSince, graceSince int64
	if _, err := fmt.Sscan(field, &failingSince, &graceSince); err == nil && s.Failures > 0 && failingSince == toMillis(s.FailingSince) {
		s.GraceSince = fromMillis(graceSince)
	}
}

// parseState reads an entry as apply.lua writes it. No entry is a healthy endpoint.
func parseState(entry string) (health.State, error) {
	if entry == "" {
		return health.State{}, nil
	}
	var numbers [5]int64
	rest := entry
	for i := range numbers {
		var field string
		var err error
		field, rest, _ = strings.Cut(rest, " ")
		if numbers[i], err = strconv.ParseInt(field, 10, 64); err != nil {
			return health.State{}, fmt.Errorf("unreadable health entry %q", entry)
		}
	}
	return health.State{
		Switch:       endpoint.Switch{Epoch: numbers[0], DisabledAt: fromMillis(numbers[4]), DisabledReason: endpoint.DisabledReason(rest)},
		Failures:     int(numbers[1]),
		FailingSince: fromMillis(numbers[2]),
		HeldUntil:    fromMillis(numbers[3]),
	}, nil
}

func fromMillis(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
