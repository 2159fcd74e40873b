package profile

import "time"

const gracePeriod = 2 * time.Minute

// Builtin returns the profiles that need no configuration. The default is localoy.
func Builtin() *Set {
	set := &Set{byName: map[string]*Profile{}, fallback: localoy()}
	for _, p := range []*Profile{set.fallback, nexor(), standard()} {
		set.byName[p.Name] = p
	}
	return set
}

func localoy() *Profile {
	return &Profile{
		Name:         "localoy",
		Timeout:      10 * time.Second,
		RetryDelays:  []time.Duration{10 * time.Second, 20 * time.Second, 40 * time.Second, 80 * time.Second, 160 * time.Second},
		RetryOn:      StatusSet{classes: []int{5}, codes: []int{408, 425, 429}},
		DisableAfter: Threshold{Failures: 10},
		GracePeriod:  gracePeriod,
		HeaderPrefix: "X-Localoy",
		Signature:    SignatureTimestamped,
		Envelope:     EnvelopeLocaloy,
	}
}

func nexor() *Profile {
	return &Profile{
		Name:         "nexor",
		Timeout:      30 * time.Second,
		RetryDelays:  []time.Duration{time.Minute, 5 * time.Minute, 30 * time.Minute},
		RetryOn:      StatusSet{classes: []int{5}, codes: []int{429}},
		DisableAfter: Threshold{Failures: 20},
		GracePeriod:  gracePeriod,
		HeaderPrefix: "X-Nexor",
		Signature:    SignatureTimestamped,
		Envelope:     EnvelopeNexor,
	}
}

func standard() *Profile {
	return &Profile{
		Name:    "standard",
		Timeout: 15 * time.Second,
		RetryDelays: []time.Duration{
			5 * time.Second, 5 * time.Minute, 30 * time.Minute,
			2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
		},
		RetryOn:         StatusSet{classes: []int{3, 4, 5}},
		DisableOn:       StatusSet{codes: []int{410}},
		DisableAfter:    Threshold{Failures: 10, Duration: 120 * time.Hour},
		GracePeriod:     gracePeriod,
		HonorRetryAfter: true,
		HeaderPrefix:    "X-Hookferry",
		Signature:       SignatureStandard,
		Envelope:        EnvelopeStandard,
	}
}
