package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestBadSettingsAreRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	// No broker is needed: each setting is rejected before the first connection.
	const brokers = "--kafka-brokers=127.0.0.1:1"
	for cause, args := range map[string][]string{
		"profiles.acme.timeout": {"dev", "--config=" + rig.File(t, "profiles:\n  acme:\n    extends: nexor\n    timeout: soon\n")},
		"--partitions":          {"dev", "--partitions=0"},
		"--topic-prefix":        {"dev", "--topic-prefix=a b"},
		"--allow-networks":      {"dev", "--allow-networks=office"},
		"--egress-proxy-file":   {"dev", "--egress-proxy-file=" + rig.File(t, "\n")},
		"--dns-server":          {"dev", "--dns-server=dns.internal"},
		"--kafka-brokers":       {"serve"},
		"--database-url":        {"serve", "fanout", brokers},
		"--encryption-key":      {"serve", "sender", brokers},
		"--api-key":             {"serve", "api", brokers},
		"projector":             {"serve", "sendr", brokers},
	} {
		outcome := rig.Command(t, nil, args...)
		assert.NotZero(t, outcome.Status, args)
		assert.Contains(t, outcome.Stderr, cause)
	}
}
