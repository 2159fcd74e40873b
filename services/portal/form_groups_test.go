package portal

import (
	"maps"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/web"
)

// editOf is what a browser saves after typing into an endpoint's form.
func editOf(e *control.Endpoint, typed map[string]string) (control.Edit, web.Mistakes) {
	shown, posted := formOf(e, control.Versions{}), url.Values{}
	maps.Copy(shown.Values, typed)
	for _, name := range formSettings {
		posted.Set("seen_"+name, shown.Seen[name].String())
		for _, field := range fieldsOf(name) {
			posted.Set(field, shown.Values[field])
		}
	}
	return postedForm(posted).edit()
}

func TestAStoredSecretStaysUnlessItIsReplacedOrRemoved(t *testing.T) {
	const mask = credentials.Mask
	bank := &control.Endpoint{
		Endpoint: &endpoint.Endpoint{Ordered: true, Batch: endpoint.DefaultBatch}, URL: "https://bank.test",
		OAuth2: &credentials.OAuth2{TokenURL: "https://login.test", ClientID: "id", ClientSecret: mask},
		TLS:    &credentials.TLS{ClientCertificate: "cert\n", ClientKey: mask, CA: "ca\n"},
	}
	topic := &control.Endpoint{
		Endpoint: &endpoint.Endpoint{Kind: endpoint.Kafka},
		Kafka:    &credentials.Kafka{Brokers: []string{"a:1"}, Topic: "t", SASLMechanism: "PLAIN", Username: "u", Password: mask},
	}
	oauth2 := func(id, secret string) control.Settings {
		return control.Settings{OAuth2: &control.OAuth2Settings{
			TokenURL: new("https://login.test"), ClientID: &id, ClientSecret: &secret, Scopes: &[]string{}, Audience: new(""),
		}}
	}
	tls := func(certificate, key, ca string) control.Settings {
		return control.Settings{TLS: &control.TLSSettings{ClientCertificate: &certificate, ClientKey: &key, CA: &ca}}
	}
	kafka := func(mechanism, user, password string) control.Settings {
		return control.Settings{Kafka: &control.KafkaSettings{
			Brokers: &[]string{"a:1"}, Topic: new("t"), Plaintext: new(false), SASLMechanism: &mechanism, Username: &user, Password: &password,
		}}
	}
	for name, c := range map[string]struct {
		stored *control.Endpoint
		typed  map[string]string
		want   control.Settings
	}{
		"nothing":            {bank, nil, control.Settings{}},
		"another client":     {bank, map[string]string{"oauth2_client_id": "new"}, oauth2("new", mask)},
		"another secret":     {bank, map[string]string{"oauth2_client_secret": "s"}, oauth2("id", "s")},
		"OAuth2 removed":     {bank, map[string]string{"oauth2_remove": ticked}, control.Settings{OAuth2: &control.OAuth2Settings{}}},
		"OAuth2 emptied":     {bank, map[string]string{"oauth2_client_id": "", "oauth2_token_url": ""}, control.Settings{OAuth2: &control.OAuth2Settings{}}},
		"a renewal":          {bank, map[string]string{"tls_client_certificate": "new"}, tls("new", mask, "ca")},
		"only the CA left":   {bank, map[string]string{"tls_remove": ticked}, tls("", "", "ca")},
		"no TLS left":        {bank, map[string]string{"tls_client_certificate": "", "tls_ca": " "}, control.Settings{TLS: &control.TLSSettings{}}},
		"no order, no batch": {bank, map[string]string{"ordered": "", "batch_max_events": ""}, control.Settings{Ordered: new(false), Batch: &control.BatchSettings{}}},
		"another user":       {topic, map[string]string{"kafka_username": "v"}, kafka("plain", "v", mask)},
		"no login":           {topic, map[string]string{"kafka_username": "", "kafka_sasl_mechanism": ""}, kafka("", "", "")},
	} {
		edit, found := editOf(c.stored, c.typed)
		assert.Empty(t, found, name)
		assert.Equal(t, c.want, edit.Settings, name)
	}
	assert.NotContains(t, slices.Collect(maps.Values(formOf(bank, nil).Values)), mask)
}

func TestTheFieldsThatAKindHidesAreIgnored(t *testing.T) {
	edit, found := postedForm(url.Values{
		"kind": {"pull"}, "url": {"https://left.test"}, "rate_limit": {"many"}, "sqs_region": {"x"}, "batch_max_events": {"x"}, "ordered": {"", ticked},
	}).edit()
	require.Empty(t, found)
	assert.Equal(t, control.Settings{Kind: new("pull"), Ordered: new(true)}, edit.Settings)
}

func TestABatchIsReadOrExplained(t *testing.T) {
	for typed, want := range map[string]time.Duration{"": endpoint.DefaultBatch.MaxWait, "0.5": time.Second / 2, "200 ms": 200 * time.Millisecond, "0": 0} {
		edit, found := postedForm(url.Values{"batch_max_events": {" 7"}, "batch_max_wait": {typed}}).edit()
		require.Empty(t, found)
		assert.Equal(t, &control.BatchSettings{MaxEvents: new(7), MaxWait: &want, MaxBytes: &endpoint.DefaultBatch.MaxBytes}, edit.Batch)
	}
	edit, found := postedForm(url.Values{"batch_max_events": {"x"}, "batch_max_wait": {"soon"}, "batch_max_bytes": {"1 MB"}}).edit()
	assert.True(t, edit.DryRun)
	assert.Len(t, found, 3)
	_, found = postedForm(url.Values{"batch_max_wait": {"2s"}}).edit()
	assert.Contains(t, found["batch_max_events"], "Needed")
}
