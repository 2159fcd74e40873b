package profile

import (
	"fmt"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

const (
	shortestHealingWait = 100 * time.Millisecond
	maxHealingRate      = 10_000
)

// SelfHeal says how an endpoint that was disabled for failing is probed and brought back.
type SelfHeal struct {
	// ProbeAfter is the first wait. The waits then grow up to LongestWait.
	ProbeAfter, LongestWait time.Duration
	// GiveUpAfter counts from when the endpoint was disabled.
	GiveUpAfter time.Duration
	// Rate is in replays a second.
	Rate int
}

// readSelfHeal starts from what the extended profile has, or else from the defaults.
func readSelfHeal(s setting.Value, inherited *SelfHeal) (*SelfHeal, error) {
	heal := SelfHeal{ProbeAfter: time.Minute, LongestWait: time.Hour, GiveUpAfter: 168 * time.Hour, Rate: 10}
	if inherited != nil {
		heal = *inherited
	}
	if !s.IsMapping() {
		on, err := s.Bool()
		if err != nil {
			return nil, s.MustBe("true, false or a mapping such as {probe_after: 1m}")
		}
		if !on {
			return nil, nil
		}
		return &heal, nil
	}
	if err := s.EachMember(heal.override); err != nil {
		return nil, err
	}
	if heal.GiveUpAfter < heal.ProbeAfter {
		return nil, s.Errorf("give_up_after (%s) is less than probe_after (%s), so nothing would be probed",
			FormatDelay(heal.GiveUpAfter), FormatDelay(heal.ProbeAfter))
	}
	return &heal, nil
}

func (h *SelfHeal) override(key setting.Value) (err error) {
	switch key.Name {
	case "probe_after":
		h.ProbeAfter, err = readDuration(key, shortestHealingWait, maxDelay)
	case "probe_at_least_every":
		h.LongestWait, err = readDuration(key, shortestHealingWait, maxDelay)
	case "give_up_after":
		h.GiveUpAfter, err = readDuration(key, shortestHealingWait, maxFailingFor)
	case "rate":
		if h.Rate, err = strconv.Atoi(key.Scalar()); err != nil || h.Rate < 1 || h.Rate > maxHealingRate {
			err = key.MustBe(fmt.Sprintf("from 1 to %d replays a second", maxHealingRate))
		}
	default:
		err = key.Errorf("unknown key; the keys are probe_after, probe_at_least_every, give_up_after, rate")
	}
	return err
}
