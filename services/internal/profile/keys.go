package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// These bounds catch slips such as 10h for 10s.
const (
	maxTimeout = 10 * time.Minute
	// maxDelay is as long as the log keeps a delivery by default.
	maxDelay = 30 * 24 * time.Hour
	// maxRetries also bounds a profile's topics, of which each retry has one.
	maxRetries    = 100
	maxFailures   = 1_000_000_000
	maxFailingFor = 365 * 24 * time.Hour
	maxPrefixSize = 64
)

// validHeaderPrefix has no underscore, because many proxies drop such headers.
var validHeaderPrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(-[A-Za-z0-9]+)*$`)

// override applies one key of a profile's definition. Lists are replaced and
// never changed in place, because p shares them with the profile it extends.
func (p *Profile) override(s setting) error {
	var err error
	switch s.name {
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
	case "honor_retry_after":
		p.HonorRetryAfter, err = readBool(s)
	case "header_prefix":
		p.HeaderPrefix, err = readHeaderPrefix(s)
	case "signature":
		p.Signature, err = readChoice(s, SignatureTimestamped, SignatureStandard)
	case "envelope":
		p.Envelope, err = readChoice(s, EnvelopeLocaloy, EnvelopeNexor, EnvelopeStandard, EnvelopeRaw)
	default:
		err = s.errorf("unknown key; the keys are extends, timeout, retry_delays, retry_on, disable_after, " +
			"disable_on, honor_retry_after, header_prefix, signature, envelope")
	}
	return err
}

func (t *Threshold) override(s setting) error {
	var err error
	if !s.isMapping() {
		t.Failures, err = readFailures(s)
		return err
	}
	keys, err := s.members()
	if err != nil {
		return err
	}
	for _, key := range keys {
		switch key.name {
		case "failures":
			t.Failures, err = readFailures(key)
		case "duration":
			t.Duration, err = readDuration(key, 0, maxFailingFor)
		default:
			err = key.errorf("unknown key; the keys are failures, duration")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readFailures(s setting) (int, error) {
	failures, err := strconv.Atoi(s.node.Value)
	if err != nil || failures < 0 || failures > maxFailures {
		return 0, s.mustBe(fmt.Sprintf("a number of failures from 0 (never disable) to %d", maxFailures))
	}
	return failures, nil
}

func readDuration(s setting, least, most time.Duration) (time.Duration, error) {
	duration, err := time.ParseDuration(s.node.Value)
	switch {
	case err != nil:
		return 0, s.mustBe("a duration with a unit (ms, s, m or h), such as 10s or 1h30m")
	case duration < least || duration > most:
		return 0, s.mustBe(fmt.Sprintf("from %s to %s", least, FormatDelay(most)))
	case duration%time.Millisecond != 0:
		return 0, s.mustBe("a whole number of milliseconds")
	}
	return duration, nil
}

func readDelays(s setting) ([]time.Duration, error) {
	items, err := s.items("[10s, 5m]")
	if err != nil {
		return nil, err
	}
	if len(items) > maxRetries {
		return nil, s.errorf("has %d delays; the limit is %d", len(items), maxRetries)
	}
	delays := make([]time.Duration, len(items))
	for i, item := range items {
		if delays[i], err = readDuration(item, time.Millisecond, maxDelay); err != nil {
			return nil, err
		}
	}
	return delays, nil
}

func readStatuses(s setting) (StatusSet, error) {
	items, err := s.items("[5xx, 429]")
	if err != nil {
		return StatusSet{}, err
	}
	var set StatusSet
	for _, item := range items {
		text, err := item.text("a status such as 429 or a class such as 5xx")
		if err != nil {
			return StatusSet{}, err
		}
		if err := set.add(text); err != nil {
			return StatusSet{}, item.errorf("%v", err)
		}
	}
	return set, nil
}

func readBool(s setting) (bool, error) {
	var value bool
	if s.isNull() || s.node.Decode(&value) != nil {
		return false, s.mustBe("true or false, without quotes")
	}
	return value, nil
}

func readHeaderPrefix(s setting) (string, error) {
	prefix := s.node.Value
	if s.isNull() || len(prefix) > maxPrefixSize || !validHeaderPrefix.MatchString(prefix) {
		return "", s.mustBe(fmt.Sprintf("like X-Acme: up to %d letters, digits and inner hyphens, starting with a letter", maxPrefixSize))
	}
	return prefix, nil
}

func readChoice[T ~string](s setting, choices ...T) (T, error) {
	if chosen := T(s.node.Value); slices.Contains(choices, chosen) {
		return chosen, nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return "", s.mustBe("one of " + strings.Join(words, ", "))
}
