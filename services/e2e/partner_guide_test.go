package e2e_test

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const guideProfiles = `
default_profile: acme
profiles:
  acme: {extends: localoy, header_prefix: X-ACME, user_agent: Acme/1.0}
  flat: {extends: nexor, header_prefix: X-Acme}
  open: {extends: standard, header_prefix: X-Acme, self_heal: true}
  no-retries: {extends: acme, retry_delays: []}
  one-retry: {extends: acme, retry_delays: [1500ms], retry_on: [], timeout: 1s}
  never-disables: {extends: acme, disable_after: 0, self_heal: true}
  only-gone: {extends: never-disables, disable_on: [404, 410]}
  no-4xx: {extends: acme, disable_on: [4xx]}
  strict: {extends: acme, disable_after: 2}
  no-grace: {extends: acme, grace_period: 0s}
  short-grace: {extends: acme, grace_period: 6s}
  long-grace: {extends: acme, grace_period: 1h}
  keyed: {extends: acme, signature: ed25519, envelope: raw}
  migrated:
    extends: acme
    legacy_signature:
      header: x-old-hmac
      signed: "{timestamp_ms}.{body}"
      timestamp_header: Webhook-Timestamp
      headers: {user-agent: Old-Sender}
  keyed-migrated: {extends: keyed, legacy_signature: {header: X-Old, separator: ","}}
`

func partnerGuide(t *testing.T, flags ...string) string {
	t.Helper()
	outcome := rig.Command(t, nil, append([]string{"partner-guide"}, flags...)...)
	require.Equal(t, 0, outcome.Status, outcome.Stderr)
	return outcome.Stdout
}

func TestThePartnerGuideInTheDocsIsCurrent(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/integrate/receiving-webhooks.md")
	require.NoError(t, err)
	assert.Equal(t, partnerGuide(t), string(page), "This page is generated. Edit services/internal/cli/partnerguide/guide.md.tmpl, "+
		"then run: go run ./services/cmd/hookferry partner-guide > docs/integrate/receiving-webhooks.md")
	// Other pages link to these.
	for _, heading := range []string{"Verifying the signature", "Choosing events", "Short outages"} {
		assert.Contains(t, string(page), "\n## "+heading+"\n")
	}
}

func TestThePartnerGuideStatesOnlyItsProfilesRules(t *testing.T) {
	t.Parallel()
	config := "--config=" + rig.File(t, guideProfiles)
	for name, test := range map[string]struct{ says, omits []string }{
		"acme": {
			[]string{"User-Agent: Acme/1.0", "X-Acme-Signature: t=", "within 10 seconds", "5xx, 408, 425 or 429 | Retried", "We ignore the `Retry-After`",
				"after 10 failed attempts in a row.", "20 seconds and 55 seconds into", "not enabled automatically"},
			[]string{"X-ACME", "Standard Webhooks", "Ed25519", "earlier signature", "Hookferry", "Later tries", "contact email"},
		},
		"flat": {[]string{"`client_id`", "1 minute, 5 minutes and 30 minutes", "after 20 failed"}, []string{"occurredAt"}},
		"open": {
			[]string{"Webhook-Signature: v1,<signature>", "410 | Your endpoint is disabled", "for at least 5 days", "up to an hour", "For up to 7 days"},
			[]string{"Stripe", "X-Acme-Signature", "not enabled automatically"},
		},
		"no-retries":     {[]string{"We do not retry."}, []string{"Retried", "retried", "retries that", "A retry", "retry schedule"}},
		"one-retry":      {[]string{"once, after a wait of 1.5 seconds.", "within 1 second."}, []string{"| The status"}},
		"never-disables": {[]string{"Failures never disable", "grace period"}, []string{"is disabled", "cannot disable", "steps 3 and 4"}},
		"only-gone":      {[]string{"at once if it responds 404 or 410"}, []string{"failed attempts in a row", "steps 3 and 4"}},
		"no-4xx":         {[]string{"Otherwise, the status 5xx | Retried"}, []string{"408"}},
		"strict":         {[]string{"after 2 failed attempts"}, []string{"grace"}},
		"no-grace":       {[]string{"every failed attempt counts"}, []string{"grace"}},
		"short-grace":    {[]string{"are 0.25 seconds and 1.5 seconds into"}, []string{"55 seconds"}},
		"long-grace":     {[]string{"of 1 hour begins", "at most 5 minutes apart"}, nil},
		"keyed":          {[]string{"v1a,<signature>", "\n\n{\"total\":1999}\n", "Rotating your key"}, []string{"your secret", "endpoint's secret", "secret: str", "hmac.digest", "Body field"}},
		"migrated":       {[]string{"User-Agent: Old-Sender", "Webhook-Timestamp: 1772366400000", "`x-old-hmac` holds only one"}, []string{"Acme/1.0"}},
		"keyed-migrated": {[]string{"`X-Old` also has a signature for each secret"}, []string{"holds only one"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			guide := partnerGuide(t, config, "--profile", name)
			for _, text := range test.says {
				assert.Contains(t, guide, text)
			}
			for _, text := range test.omits {
				assert.NotContains(t, guide, text)
			}
			assert.NotRegexp(t, `(?i)profile|localoy|nexor|x-hookferry|pkg/|\]\([^h#]|<no value>|\n\n\n| \n`, guide)
			assert.Equal(t, guide, partnerGuide(t, config, "--profile", name), "the guide must not depend on the clock")
		})
	}
	assert.Equal(t, partnerGuide(t, config, "--profile=acme"), partnerGuide(t, config))
}

func TestThePartnerGuidesSampleMatchesARealDelivery(t *testing.T) {
	t.Parallel()
	config := "--config=" + rig.File(t, guideProfiles)
	s := rig.Start(t, config, "--profiles=acme,flat,open,keyed,migrated")
	fieldsOf := func(t *testing.T, body string) []string {
		var object map[string]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(body), &object))
		return slices.Sorted(maps.Keys(object))
	}
	for _, name := range []string{"acme", "flat", "open", "keyed", "migrated"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
			tenant.CreateEndpoint(receiver.URL, `"profile": "`+name+`"`)
			tenant.Post(tenant.Event("order.paid", "one", `{"total":1999}`))
			sent := receiver.Await(1)[0]

			guide := partnerGuide(t, config, "--profile", name)
			_, text, _ := strings.Cut(guide, "```http\n")
			sample, err := http.ReadRequest(bufio.NewReader(strings.NewReader(text)))
			require.NoError(t, err)
			body, err := io.ReadAll(sample.Body)
			require.NoError(t, err)
			assert.Equal(t, slices.Sorted(maps.Keys(sent.Header)), slices.Sorted(maps.Keys(sample.Header)))
			assert.Equal(t, sent.Header.Get("User-Agent"), sample.UserAgent())
			assert.Equal(t, fieldsOf(t, sent.Body), fieldsOf(t, string(body)))
			if name != "keyed" { // Its body has no envelope.
				for _, field := range fieldsOf(t, sent.Body) {
					assert.Contains(t, guide, "\n| `"+field+"` |")
				}
			}
		})
	}
}

func TestThePartnerGuideFollowsTheOperatorsSettings(t *testing.T) {
	t.Parallel()
	guide := partnerGuide(t, "--portal-name", "A*B <b>\n# [x](y)", "--portal-login-url", "https://acme.example/login?to=<a b>",
		"--max-parked-age=90m", "--log-retention=168h", "--https-only", "--allow-networks=10.1.0.0/16", "--smtp-url=smtp://user:hidden@mail.example:587")
	for _, text := range []string{
		`# A\*B \<b\> \# \[x\](y): receiving webhooks` + "\n", "<https://acme.example/login?to=%3Ca%20b%3E>", "waited for 90 minutes",
		"keep deliveries for 7 days", "must start with `https://`", "that we have not allowed", "contact email",
	} {
		assert.Contains(t, guide, text)
	}
	assert.NotRegexp(t, `hidden|mail\.example|10\.1\.0`, guide)
	assert.Contains(t, partnerGuide(t), "must start with `https://`.")
	assert.Contains(t, partnerGuide(t, "--payload-retention=72h"), "for 30 days and their payloads for 3 days, so replay")
	assert.NotContains(t, partnerGuide(t, "--allow-http"), "must start with")

	const choices = `(?m)^### (Order|Batches|OAuth2|Client certificates|Pull|SQS|Kafka)$`
	for kinds, want := range map[string]string{
		"http,pull": "Order, Batches, OAuth2, Client certificates, Pull", "pull,kafka": "Order, Pull, Kafka", "sqs": "Order, SQS",
	} {
		guide = partnerGuide(t, "--endpoint-kinds="+kinds)
		assert.Equal(t, want, strings.ReplaceAll(strings.Join(regexp.MustCompile(choices).FindAllString(guide, -1), ", "), "### ", ""))
		assert.NotRegexp(t, `<no value>|\n\n\n\W| \n`, guide)
	}
}

func TestThePartnerGuideHasTheFlagsAndDefaultsOfServe(t *testing.T) {
	t.Parallel()
	// The help shows each flag with its default, if it has one.
	flags := regexp.MustCompile(`(?m)^ +(--[a-z-]+(?:=\S+)?) `)
	flagsOf := func(command string) (all []string) {
		for _, match := range flags.FindAllStringSubmatch(rig.Command(t, nil, command, "--help").Stdout, -1) {
			all = append(all, match[1])
		}
		return all
	}
	guide := flagsOf("partner-guide")
	require.Contains(t, guide, "--max-parked-age=72h")
	assert.Subset(t, append(flagsOf("serve"), "--profile=NAME"), guide)
}

func TestThePartnerGuideRejectsBadSettings(t *testing.T) {
	t.Parallel()
	for flag, message := range map[string]string{
		"--profile=acme":            `there is no profile "acme"; the profiles are localoy, nexor, standard`,
		"--config=missing.yaml":     "missing.yaml",
		"--portal-login-url=/login": "--portal-login-url must be like",
		"--max-parked-age=0s":       "--max-parked-age must be from",
	} {
		outcome := rig.Command(t, nil, "partner-guide", flag)
		assert.Equal(t, 1, outcome.Status, flag)
		assert.Contains(t, outcome.Stderr, message)
		assert.Empty(t, outcome.Stdout)
	}
}
