package profile_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// describe lists a profile's values in the order of its keys.
func describe(p *profile.Profile) string {
	var delays []string
	for _, delay := range p.RetryDelays {
		delays = append(delays, profile.FormatDelay(delay))
	}
	return fmt.Sprintf("%s|%s|%s|%d %s|%s|%t|%s|%s|%s", p.Timeout, strings.Join(delays, " "), p.RetryOn,
		p.DisableAfter.Failures, p.DisableAfter.Duration, p.DisableOn, p.HonorRetryAfter, p.HeaderPrefix, p.Signature, p.Envelope)
}

func builtin(name string) *profile.Profile { return profile.Builtin().Resolve(name) }

func TestBuiltinProfiles(t *testing.T) {
	got := map[string]string{}
	for _, p := range profile.Builtin().All() {
		got[p.Name] = describe(p)
	}
	require.Equal(t, map[string]string{
		"localoy":  "10s|10s 20s 40s 80s 160s|5xx 408 425 429|10 0s||false|X-Localoy|timestamped|localoy",
		"nexor":    "30s|1m 5m 30m|5xx 429|20 0s||false|X-Nexor|timestamped|nexor",
		"standard": "15s|5s 5m 30m 2h 5h 10h 14h 20h 24h|3xx 4xx 5xx|10 120h0m0s|410|true|X-Hookferry|standard|standard",
	}, got)
	require.Equal(t, "localoy", profile.Builtin().Default().Name)
}

func TestEveryStatusHasItsVerdict(t *testing.T) {
	for name, retried := range map[string]func(int) bool{
		"localoy":  func(status int) bool { return status/100 == 5 || slices.Contains([]int{408, 425, 429}, status) },
		"nexor":    func(status int) bool { return status/100 == 5 || status == 429 },
		"standard": func(status int) bool { return status >= 300 && status < 600 },
	} {
		p := builtin(name)
		for status := range 1000 {
			want := profile.Fail
			if status >= 200 && status < 300 {
				want = profile.Delivered
			} else if retried(status) {
				want = profile.Retry
			}
			require.Equal(t, want, p.Judge(status), "%s on %d", name, status)
		}
	}
}

func TestScheduleEndsAfterItsLastDelay(t *testing.T) {
	for attempt, want := range []time.Duration{0, time.Minute, 5 * time.Minute, 30 * time.Minute, 0, 0} {
		delay, ok := builtin("nexor").DelayAfter(attempt)
		require.Equal(t, want, delay)
		require.Equal(t, want > 0, ok)
	}
}

func TestThresholdNeedsBothCountAndDuration(t *testing.T) {
	both := profile.Threshold{Failures: 10, Duration: time.Hour}
	require.True(t, both.Met(10, time.Hour))
	require.False(t, both.Met(9, 100*time.Hour))
	require.False(t, both.Met(1000, time.Hour-1))
	require.True(t, profile.Threshold{Failures: 10}.Met(10, -time.Second), "clocks may differ")
	require.False(t, profile.Threshold{}.Met(1000, 100*time.Hour), "zero never disables")
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		" 120 ":                   2 * time.Minute,
		"3601":                    time.Hour,
		"99999999999999999999999": time.Hour,
		now.Add(time.Minute).Format(http.TimeFormat):   time.Minute,
		now.AddDate(900, 0, 0).Format(http.TimeFormat): time.Hour,
		now.Add(-time.Hour).Format(http.TimeFormat):    0,
		"":     0,
		"-5":   0,
		"soon": 0,
	} {
		require.Equal(t, want, builtin("standard").RetryAfterWait(429, header, now), header)
		require.Equal(t, want, builtin("standard").RetryAfterWait(503, header, now), header)
		require.Zero(t, builtin("standard").RetryAfterWait(500, header, now))
		require.Zero(t, builtin("localoy").RetryAfterWait(429, header, now))
	}
}

func TestEachDelayHasItsOwnSpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{time.Millisecond, time.Second, time.Minute, time.Hour}).Draw(t, "unit")
		delay := unit * time.Duration(rapid.IntRange(1, 5000).Draw(t, "count"))
		text := profile.FormatDelay(delay)
		require.Regexp(t, `^\d+[a-z]+$`, text)
		parsed, err := time.ParseDuration(text)
		require.NoError(t, err)
		require.Equal(t, delay, parsed)
	})
}
