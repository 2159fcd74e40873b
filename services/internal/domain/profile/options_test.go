package profile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func TestSelfHeal(t *testing.T) {
	set := mustLoad(t, `profiles:
  plain: {self_heal: true}
  eager: {self_heal: {probe_after: 100ms, probe_at_least_every: 2s, give_up_after: 1h}}
  faster: {extends: eager, self_heal: {rate: 500}}
  manual: {extends: eager, self_heal: false}`)
	for name, want := range map[string]*profile.SelfHeal{
		"plain":  {ProbeAfter: time.Minute, LongestWait: time.Hour, GiveUpAfter: 168 * time.Hour, Rate: 10},
		"eager":  {ProbeAfter: 100 * time.Millisecond, LongestWait: 2 * time.Second, GiveUpAfter: time.Hour, Rate: 10},
		"faster": {ProbeAfter: 100 * time.Millisecond, LongestWait: 2 * time.Second, GiveUpAfter: time.Hour, Rate: 500},
		"manual": nil, "localoy": nil, "nexor": nil, "standard": nil,
	} {
		require.Equal(t, want, set.Resolve(name).SelfHeal, name)
	}
}

func TestALegacySignatureIsInheritedUnlessSwitchedOff(t *testing.T) {
	set := mustLoad(t, "profiles: {old: {legacy_signature: {header: Webhook-Signature}}, heir: {extends: old}, new: {extends: old, legacy_signature: false}}")
	require.Equal(t, "Webhook-Signature", set.Resolve("heir").CustomSignature.Header)
	require.Nil(t, set.Resolve("new").CustomSignature)
}

func TestMistakesInOptions(t *testing.T) {
	for keys, want := range map[string]string{
		"self_heal: sometimes":            "must be true, false or a mapping",
		"self_heal: {probe_after: 99ms}":  "probe_after: must be from 100ms",
		"self_heal: {rate: 10001}":        "from 1 to 10000",
		"self_heal: {give_up_after: 30s}": "nothing would be probed",
		"self_heal: {every: 1m}":          "unknown key",
		"legacy_signature: {header: x-acme-signature}, header_prefix: X-Acme": "choose another header_prefix",
		"extends: standard, legacy_signature: {header: Webhook-Signature}":    "is reserved",
	} {
		_, err := load(t, "profiles: {acme: {"+keys+"}}")
		require.ErrorContains(t, err, want, keys)
	}
}
