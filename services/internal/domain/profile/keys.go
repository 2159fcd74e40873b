package profile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/customsig"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// These limits catch typos such as 10h for 10s.
const (
	maxTimeout = 10 * time.Minute
	// maxDelay is as long as the log keeps a delivery by default.
	maxDelay = 30 * 24 * time.Hour
	// maxRetries also bounds a profile's topics, of which each retry has one.
	maxRetries       = 100
	maxFailures      = 1_000_000_000
	maxFailingFor    = 365 * 24 * time.Hour
	maxGracePeriod   = 24 * time.Hour
	maxPrefixSize    = 64
	maxUserAgentSize = 256
)

// validHeaderPrefix has no underscore, because many proxies drop such headers.
var validHeaderPrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(-[A-Za-z0-9]+)*$`)

// validUserAgent is printable ASCII, which every receiver accepts in a header.
var validUserAgent = regexp.MustCompile(`^[ -~]+$`)

// override applies one key of a profile's definition. Lists are replaced and
// never changed in place, because p shares them with the profile it extends.
func (p *Profile) override(s setting.Value) (err error) {
	switch s.Name {
	case "extends": // It chose the profile that p is a copy of.
	case "timeout":
		p.Timeout, err = readDuration(s, time.Millisecond, maxTimeout)
	case "retry_delays":
		p.RetryDelays, err = readDelays(s)
	case "retry_on":
		p.RetryOn, err = readStatuses(s)
	case "disable_after":
		err = p.DisableAfter.override(s)
	case "disable_on":
		p.DisableOn, err = readStatuses(s)
	case "grace_period":
		p.GracePeriod, err = readDuration(s, 0, maxGracePeriod)
	case "honor_retry_after":
		p.HonorRetryAfter, err = s.Bool()
	case "header_prefix":
		p.HeaderPrefix, err = readHeaderPrefix(s)
	case "user_agent":
		p.UserAgent, err = readUserAgent(s)
	case "signature":
		p.Signature, err = setting.Choice(s, SignatureTimestamped, SignatureStandard, SignatureEd25519)
	case "legacy_signature":
		p.CustomSignature, err = customsig.Read(s)
	case "envelope":
		p.Envelope, err = setting.Choice(s, EnvelopeLocaloy, EnvelopeNexor, EnvelopeStandard, EnvelopeRaw)
	case "self_heal":
		p.SelfHeal, err = readSelfHeal(s, p.SelfHeal)
	default:
		err = s.Errorf("unknown key; the keys are extends, timeout, retry_delays, retry_on, disable_after, " +
			"disable_on, grace_period, honor_retry_after, header_prefix, user_agent, signature, legacy_signature, envelope, self_heal")
	}
	return err
}

func (t *Threshold) override(s setting.Value) (err error) {
	if !s.IsMapping() {
		t.Failures, err = readFailures(s)
		return err
	}
	return s.EachMember(func(key setting.Value) (err error) {
		switch key.Name {
		case "failures":
			t.Failures, err = readFailures(key)
		case "duration":
			t.Duration, err = readDuration(key, 0, maxFailingFor)
		default:
			err = key.Errorf("unknown key; the keys are failures, duration")
		}
		return err
	})
}

func readFailures(s setting.Value) (int, error) {
	failures, err := strconv.Atoi(s.Scalar())
	if err != nil || failures < 0 || failures > maxFailures {
		return 0, s.MustBe(fmt.Sprintf("a number of failures from 0 (never disable) to %d", maxFailures))
	}
	return failures, nil
}

func readDuration(s setting.Value, least, most time.Duration) (time.Duration, error) {
	duration, err := time.ParseDuration(s.Scalar())
	switch {
	case err != nil:
		return 0, s.MustBe("a duration with a unit (ms, s, m or h), such as 10s or 1h30m")
	case duration < least || duration > most:
		return 0, s.MustBe(fmt.Sprintf("from %s to %s", least, FormatDelay(most)))
	case duration%time.Millisecond != 0:
		return 0, s.MustBe("a whole number of milliseconds")
	}
	return duration, nil
}

func readDelays(s setting.Value) ([]time.Duration, error) {
	items, err := s.Items("[10s, 5m]")
	if err != nil {
		return nil, err
	}
	if len(items) > maxRetries {
		return nil, s.Errorf("has %d delays; the limit is %d", len(items), maxRetries)
	}
	delays := make([]time.Duration, len(items))
	for i, item := range items {
		if delays[i], err = readDuration(item, time.Millisecond, maxDelay); err != nil {
			return nil, err
		}
	}
	return delays, nil
}

func readStatuses(s setting.Value) (StatusSet, error) {
	items, err := s.Items("[5xx, 429]")
	if err != nil {
		return StatusSet{}, err
	}
	var set StatusSet
	for _, item := range items {
		text, err := item.Text("a status such as 429 or a class such as 5xx")
		if err != nil {
			return StatusSet{}, err
		}
		if err := set.add(text); err != nil {
			return StatusSet{}, item.Errorf("%v", err)
		}
	}
	return set, nil
}

func readHeaderPrefix(s setting.Value) (string, error) {
	prefix := s.Scalar()
	if s.IsNull() || len(prefix) > maxPrefixSize || !validHeaderPrefix.MatchString(prefix) {
		return "", s.MustBe(fmt.Sprintf("like X-Acme: up to %d letters, digits and inner hyphens, starting with a letter", maxPrefixSize))
	}
	return prefix, nil
}

func readUserAgent(s setting.Value) (string, error) {
	agent := strings.TrimSpace(s.Scalar())
	if s.IsNull() || len(agent) > maxUserAgentSize || !validUserAgent.MatchString(agent) {
		return "", s.MustBe(fmt.Sprintf("like Acme-Webhooks/1.0: one line of up to %d ASCII characters", maxUserAgentSize))
	}
	return agent, nil
}
