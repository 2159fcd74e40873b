//go:build integration && linux

package secured

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

const creationOff = "--no-create-topics"

func TestSecuredKafka(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	t.Run("the printed ACLs are enough", func(t *testing.T) { printedACLsAreEnough(t, b) })
	t.Run("each mechanism delivers", func(t *testing.T) { eachMechanismDelivers(t, b) })
	t.Run("each mistake is explained", func(t *testing.T) { eachMistakeIsExplained(t, b) })
	t.Run("missing permissions are named", func(t *testing.T) { missingPermissionsAreNamed(t, b) })
	t.Run("a partner's topic takes each login", func(t *testing.T) { aPartnersTopicTakesEachLogin(t, b) })
	t.Run("a pattern waits for permissions", func(t *testing.T) { aPatternWaitsForPermissions(t, b) })
	t.Run("forbidden delay topics cost no attempt", func(t *testing.T) { forbiddenDelayTopicsCostNoAttempt(t, b) })
}

func printedACLsAreEnough(t *testing.T, b *broker) {
	s, ops := newInstallation(t), rig.FreeAddress(t)
	s.kafka = b.saslFlags("scram-sha-512", "--kafka-username=hookferry", "--kafka-password-file="+rig.File(t, password+"\n"))
	waiting := rig.LaunchAsync(t, s.args("serve", creationOff, "--ops-listen="+ops)...)
	waiting.AwaitLog("not allowed to see: " + s.prefix + ".events, ")
	b.grant(t, printPlan(t, s))
	waiting.AwaitLog("missing: " + s.prefix + ".events, ")
	assert.Equal(t, http.StatusServiceUnavailable, rig.Send(t, rig.NewRequest(t, "http://"+ops, "GET /readyz", "")).Status)

	refused := rig.Command(t, nil, slices.Concat([]string{"topics"}, s.layout, s.kafka)...)
	assert.Equal(t, 1, refused.Status)
	assert.Contains(t, refused.Stderr, "--no-create-topics")

	findings, _ := s.doctor(t)
	assert.Contains(t, findings, "fault: Kafka would refuse to create "+s.prefix+".events")

	b.create(t, printPlan(t, s))
	system := waiting.AwaitReady()
	deliversWithARetry(t, system)
	require.NoError(t, b.client.ProduceSync(t.Context(), &kgo.Record{Topic: s.prefix + ".events", Value: []byte("no event")}).FirstErr())
	system.AwaitDeadLetters(t, 1)
	s.awaitClean(t, creationOff)
	api := []string{"--url=" + system.API, "--api-key=" + rig.APIKey}
	status := rig.Command(t, nil, append([]string{"status", "--json"}, api...)...)
	assert.Contains(t, status.Stdout, `"group":"`+s.prefix+`.retrier"`, status.Stderr)
	assert.NotContains(t, status.Stdout, `"up":false`)
	rebuild := rig.Command(t, nil, append([]string{"repair", "rebuild"}, api...)...)
	assert.Regexp(t, `[1-9] log records were`, rebuild.Stdout, rebuild.Stderr)

	// A release with a further profile waits for its delay topic, which needs no further ACL.
	next := rig.LaunchAsync(t, s.args("serve", creationOff, "--profiles=later")...)
	next.AwaitLog("missing: " + s.prefix + ".retry.2.200ms;")
	b.create(t, printPlan(t, s, "--profiles=later"))
	released := next.AwaitReady()
	system.Stop()
	deliversWithARetry(t, released, `"profile": "later"`)
	assert.NotContains(t, system.Output()+released.Output(), password)
	assert.NotContains(t, released.Output(), "AUTHORIZATION_FAILED")
}

// token is an unsigned JWT, which is what Kafka's built-in validator takes.
func token(life time.Duration) string {
	encode := base64.RawURLEncoding.EncodeToString
	claims := fmt.Appendf(nil, `{"sub":"hookferry","iat":%d,"exp":%d}`, time.Now().Add(-time.Hour).Unix(), time.Now().Add(life).Unix())
	return encode([]byte(`{"alg":"none"}`)) + "." + encode(claims) + "."
}

func eachMechanismDelivers(t *testing.T, b *broker) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q, "expires_in": 3600}`, token(time.Hour))
	}))
	defer issuer.Close()
	own := b.authority.Issue(t, "hookferry")
	for name, flags := range map[string][]string{
		"scram-sha-256": b.withPassword("scram-sha-256", password),
		"plain":         b.withPassword("plain", password),
		"token file":    b.saslFlags("oauthbearer", "--kafka-oauth-token-file="+rig.File(t, token(time.Hour))),
		"token URL": b.saslFlags("oauthbearer", "--kafka-oauth-token-url="+issuer.URL, "--kafka-oauth-client-id=hookferry",
			"--kafka-oauth-client-secret="+password, "--kafka-oauth-extensions=logicalCluster=lkc-1,identityPoolId=pool-1"),
		"certificate": {"--kafka-brokers=" + b.mutual, "--kafka-ca-file=" + own.CA, "--kafka-cert-file=" + own.Cert, "--kafka-key-file=" + own.Key},
	} {
		t.Run(name, func(t *testing.T) {
			s, principal := newInstallation(t), "User:hookferry"
			if s.kafka = flags; name == "certificate" {
				principal = "User:CN=hookferry"
			}
			p := printPlan(t, s, "--principal="+principal)
			b.grant(t, p)
			b.create(t, p)
			deliversWithARetry(t, s.serve(t, creationOff))
		})
	}
}

func eachMistakeIsExplained(t *testing.T, b *broker) {
	const wrong = "a-mistaken-password"
	s, trust, untrusted := newInstallation(t), "--kafka-ca-file="+b.authority.File, tlstest.NewAuthority(t).Issue(t, "hookferry")
	for _, mistake := range []struct {
		flags  []string
		advice string
	}{
		{b.withPassword("scram-sha-512", wrong), "check --kafka-username and --kafka-password"},
		{b.withPassword("plain", wrong), "check --kafka-username and --kafka-password"},
		{b.saslFlags("oauthbearer", "--kafka-oauth-token-file="+rig.File(t, token(-time.Minute))), "the broker refused the token"},
		{[]string{"--kafka-brokers=" + b.sasl, "--kafka-ca-file=" + untrusted.CA}, "in --kafka-ca-file"},
		{[]string{"--kafka-brokers=" + b.sasl, trust}, "--kafka-sasl"},
		{[]string{"--kafka-brokers=" + b.sasl}, "--kafka-tls"},
		{[]string{"--kafka-brokers=" + b.plain, trust}, "--kafka-tls"},
		{[]string{"--kafka-brokers=" + b.mutual, trust}, "--kafka-cert-file"},
		{[]string{"--kafka-brokers=" + b.plain, "--kafka-sasl=plain", "--kafka-username=a", "--kafka-password=" + wrong}, "leave out --kafka-sasl"},
	} {
		s.kafka = mistake.flags
		findings, healthy := s.doctor(t)
		assert.False(t, healthy, mistake.flags)
		assert.Contains(t, findings, mistake.advice, mistake.flags)
		assert.NotContains(t, findings, wrong)
	}

	s.kafka = b.withPassword("scram-sha-512", wrong)
	waiting := rig.LaunchAsync(t, s.args("serve")...)
	waiting.AwaitLog("check --kafka-username and --kafka-password")
	assert.NotContains(t, waiting.Output(), wrong)
}

func missingPermissionsAreNamed(t *testing.T, b *broker) {
	s := newInstallation(t)
	s.kafka = b.withPassword("scram-sha-512", password)
	p := printPlan(t, s)
	b.create(t, p)
	for i, acl := range p.ACLs {
		if acl.Name == s.prefix+".log" || acl.Name == s.prefix+".sender" {
			p.ACLs[i].Operations = slices.DeleteFunc(acl.Operations, func(operation kmsg.ACLOperation) bool { return operation != kmsg.ACLOperationDescribe })
		}
		if acl.Name == s.prefix+".retrier" {
			p.ACLs[i].Operations = nil
		}
	}
	b.grant(t, p)
	findings := rig.Until(t, "the last ACL to apply", func() (string, bool) {
		findings, _ := s.doctor(t, creationOff)
		return findings, strings.Contains(findings, "fault: not allowed to Read: "+s.prefix+".sender, "+s.prefix+".retrier;")
	})
	assert.Contains(t, findings, "fault: not allowed to Write: "+s.prefix+".log;")
	assert.Contains(t, findings, "fault: not allowed to Read: "+s.prefix+".log;")
	assert.Contains(t, findings, "settings went unchecked: "+s.prefix+".log;")
}
