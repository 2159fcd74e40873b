package topics_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Erasure relies on Tenant to find a tenant's dead letters.
func TestADeadLetterNamesItsTenantThoughItIsMalformed(t *testing.T) {
	for value, tenant := range map[string]string{
		`{"tenant": "acme", "type": "bad type"}`:             "acme",
		`{"tenant": "acme", "data": {"name": "cut of`:        "acme",
		`{"data": {"tenant": "other"}, "tenant": "acme", }`:  "acme",
		"\uFEFF" + `{"tenant": "acme"}`:                      "acme",
		`{"tenant": "acme"} {"tenant": "acme"}`:              "acme",
		`{"t\u0065nant": "\u0061cme", "Tenant": "other"}`:    "acme",
		`{"Tenant": "acme"}`:                                 "acme",
		"{\"data\": \"\xff\", \"tenant\": 42, \"id\": NaN }": "42",
		"\n\x04acme\x12\xff":                                 "acme",
		`{"data": NaN, "tenant": "acme"}`:                    "",
		`{"tenant": null}`:                                   "",
		`{"tenant": "a b"}`:                                  "",
		`["tenant", "acme"]`:                                 "",
	} {
		assert.Equal(t, tenant, strings.Join(topics.DeadLetter{Value: []byte(value)}.Tenants(), " "), value)
	}
}
