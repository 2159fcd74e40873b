package customsig_test

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	stripe "github.com/stripe/stripe-go/v85/webhook"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/customsig"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

func read(yaml string) (*customsig.Scheme, error) {
	definition, err := setting.Parse("config.yaml", []byte(yaml))
	if err != nil {
		return nil, err
	}
	return customsig.Read(definition)
}

func sign(t require.TestingT, yaml, body string, secrets ...string) map[string]string {
	scheme, err := read(yaml)
	require.NoError(t, err)
	headers := map[string]string{}
	scheme.Sign(customsig.Request{
		Delivery: &hookferryv1.Delivery{Id: "dlv_1", EndpointId: "ep_1", Attempt: 2, Event: &hookferryv1.Event{Tenant: "acme", Type: "push", Id: "e-1"}},
		URL:      &url.URL{Scheme: "https", Host: "shop.test", Path: "/in", RawQuery: "k=v", Fragment: "top"},
		At:       time.UnixMilli(1772366400123), Body: []byte(body),
	}, secrets, func(name, value string) { headers[name] = value })
	return headers
}

const github = `{header: X-Hub-Signature-256, format: "sha256={signature}", headers: {X-GitHub-Event: "{event_type}", X-GitHub-Delivery: "{delivery_id}"}}`

func TestGitHubsPublishedExample(t *testing.T) {
	want := map[string]string{
		"X-Hub-Signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
		"X-GitHub-Event":      "push", "X-GitHub-Delivery": "dlv_1",
	}
	require.Equal(t, want, sign(t, github, "Hello, World!", "It's a Secret to Everybody"))
	require.Equal(t, want, sign(t, github, "Hello, World!", "a newer secret", "It's a Secret to Everybody"), "the old secret holds during an overlap")
}

func TestASeparatorMakesRoomForBothSecrets(t *testing.T) {
	header := sign(t, `{header: Sig, signed: "{timestamp}.{body}", format: "t={timestamp},v1={signature}", separator: ",v1="}`, "{}", "new secret", "old secret")["Sig"]
	for _, secret := range []string{"new secret", "old secret"} {
		require.NoError(t, stripe.ValidatePayloadIgnoringTolerance([]byte("{}"), header, secret))
	}
}

func TestEveryPlaceholder(t *testing.T) {
	mac := hmac.New(sha1.New, []byte{0xCA, 0xFE})
	mac.Write([]byte("1772366400123\nhttps://shop.test/in?k=v /in?k=v acme e-1 ep_1 2 {body} {tenant}"))
	require.Equal(t, map[string]string{
		"Authorization": "HMAC " + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)), "X-Time": "1772366400123", "X-At": "2026-03-01T12:00:00Z",
	}, sign(t, `
timestamp_header: X-Time
header: Authorization
signed: "{timestamp_ms}\n{url} {path} {tenant} {event_id} {endpoint_id} {attempt} {{body}} {body}"
hash: sha1
encoding: base64url
key: hex
format: HMAC {signature}
headers: {X-At: "{timestamp_iso}"}`, "{tenant}", "cafe"))
}

func TestTextWithDoubledBracesStaysAsItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.StringMatching(`[{}a-c =]*`).Draw(t, "before"), rapid.StringMatching(`[{}a-c =]*`).Draw(t, "after")
		escape := strings.NewReplacer("{", "{{", "}", "}}").Replace
		yaml := fmt.Sprintf(`{header: A, headers: {B: %s}}`, strconv.Quote(escape(before)+"{tenant}"+escape(after)))
		require.Equal(t, before+"acme"+after, sign(t, yaml, "", "secret")["B"])
	})
}

func TestIssuedSecretsSuitTheKeysForm(t *testing.T) {
	for _, form := range []string{"hex", "base64"} {
		scheme, err := read("{header: A, key: " + form + "}")
		require.NoError(t, err)
		secret, special := scheme.SecretOf([]byte("random bytes!"))
		require.True(t, special)
		require.NoError(t, scheme.CheckSecret(secret))
		require.Equal(t, sign(t, "{header: A}", "{}", "random bytes!"), sign(t, "{header: A, key: "+form+"}", "{}", secret))
		require.EqualError(t, scheme.CheckSecret("plain words"), "the profile's legacy signature needs a secret in "+form)
	}
}

func TestMistakes(t *testing.T) {
	for yaml, want := range map[string]string{
		`true`:                                     "must be a mapping",
		`{hash: sha1}`:                             "needs header",
		`{header: Content-Type}`:                   "controls how the request is sent",
		`{header: "X Sig"}`:                        "not a header name",
		`{header: A, hash: sha3}`:                  "hash: must be one of md5, sha1, sha256, sha384, sha512",
		`{header: A, signed: {body}}`:              "signed: must be a text in quotes, but is a mapping",
		`{header: A, signed: "{bdy}"}`:             "cannot have {bdy}; the placeholders here are {attempt}, {body}",
		`{header: A, signed: "{body"}`:             "a brace without its partner",
		`{header: A, format: "sha256="}`:           "with {signature} in it",
		`{header: A, format: "{signature}{url}"}`:  "cannot have {url}",
		`{header: A, headers: {B: "{body}"}}`:      "cannot have {body}",
		`{header: A, headers: {B: "a\nb"}}`:        "line break",
		`{header: A, timestamp_header: a}`:         "the header a is set twice",
		`{header: A, signed: "{timestamp}{body}"}`: "signs {timestamp} but does not send it",
		`{header: A, algorithm: sha1}`:             "algorithm: unknown key",
	} {
		_, err := read(yaml)
		require.ErrorContains(t, err, want, yaml)
		require.ErrorContains(t, err, "config.yaml:1:")
	}
}
