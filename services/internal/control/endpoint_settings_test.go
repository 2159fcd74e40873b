package control

import (
	"context"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

// The tests here only check settings. They open no connection, and look no name up.
const (
	bankURL, tokenURL, otherURL = "https://bank.example/in", "https://login.example/token", "https://other.example/in"
	queueURL                    = "https://sqs.eu-west-1.amazonaws.com/123456789012/orders"
	// allowedHost is in the operator's networks, and privateHost is not.
	allowedHost, privateHost = "127.0.0.1", "127.0.0.2"
	hidden                   = "hunter2"
)

type noNames struct{}

func (noNames) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return nil, errors.New("no such host")
}

// draft is an endpoint that is not stored.
type draft struct {
	es    *Endpoints
	e     endpoint.Endpoint
	creds credentials.Credentials
}

func newEndpoints(t *testing.T) *Endpoints {
	t.Helper()
	return &Endpoints{
		profiles: profile.Builtin(), kinds: []endpoint.Kind{endpoint.HTTP, endpoint.Pull, endpoint.SQS, endpoint.Kafka},
		guard: egress.New(egress.Config{AllowNetworks: []netip.Prefix{netip.MustParsePrefix(allowedHost + "/32")}, Resolver: noNames{}}),
	}
}

func newDraft(t *testing.T, es *Endpoints, s Settings) draft {
	t.Helper()
	es.lookUp(t.Context(), &s)
	e, creds, err := es.newEndpoint(t.Context(), "acme", s, "")
	require.NoError(t, err)
	return draft{es, *e, creds}
}

// with returns d after an edit, and leaves d as it is.
func (d draft) with(t *testing.T, s Settings) (draft, error) {
	d.es.lookUp(t.Context(), &s)
	err := d.es.apply(t.Context(), s, &d.e, &d.creds)
	return d, err
}

func (d draft) must(t *testing.T, s Settings) draft {
	t.Helper()
	d, err := d.with(t, s)
	require.NoError(t, err)
	return d
}

func requireMistake(t *testing.T, err error, want string) {
	t.Helper()
	require.NotEmpty(t, Mistakes(err), "want %s, got %v", want, err)
	assert.True(t, strings.HasPrefix(err.Error(), want), "want %s, got %v", want, err)
	assert.NotContains(t, err.Error(), hidden)
}

func newIdentity(t *testing.T) *TLSSettings {
	t.Helper()
	read := func(path string) *string {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return new(string(content))
	}
	files := tlstest.NewAuthority(t).Issue(t, "shop")
	return &TLSSettings{ClientCertificate: read(files.Cert), ClientKey: read(files.Key), CA: read(files.CA)}
}

func login(url string) *OAuth2Settings {
	return &OAuth2Settings{TokenURL: &url, ClientID: new("shop"), ClientSecret: new(hidden)}
}

func queue(url string) Settings {
	return Settings{Kind: new("sqs"), SQS: &SQSSettings{QueueURL: &url, Region: new("eu-west-1"), AccessKeyID: new("AKIAEXAMPLE"), SecretAccessKey: new(hidden)}}
}

func topic(broker string, plaintext bool) Settings {
	return Settings{Kind: new("kafka"), Kafka: &KafkaSettings{
		Brokers: &[]string{broker}, Topic: new("orders"), Plaintext: &plaintext, SASLMechanism: new("SCRAM-SHA-256"), Username: new("shop"), Password: new(hidden),
	}}
}

func TestANewEndpointsMistakeNamesItsField(t *testing.T) {
	es, url, pull := newEndpoints(t), new(bankURL), new("pull")
	for _, c := range []struct {
		want string
		Settings
	}{
		{"kind: ", Settings{Kind: new("smtp")}},
		{"url: is required", Settings{}},
		{"sqs: is required", Settings{Kind: new("sqs")}},
		{"kafka: needs brokers", Settings{Kind: new("kafka"), Kafka: &KafkaSettings{}}},
		{"sqs: cannot be set on an endpoint of kind http", Settings{SQS: queue(queueURL).SQS}},
		{"url: cannot be set", Settings{Kind: pull, URL: url}},
		{"headers: cannot be set", Settings{Kind: pull, Headers: &map[string]string{"X-Key": hidden}}},
		{"batch: cannot be set", Settings{Kind: pull, Batch: &BatchSettings{MaxEvents: new(5)}}},
		{"oauth2: cannot be set", Settings{Kind: pull, OAuth2: login(tokenURL)}},
		{"tls: cannot be set", Settings{Kind: new("sqs"), TLS: newIdentity(t)}},
		{"rate_limit: cannot be set", Settings{Kind: pull, RateLimit: new(5.0)}},
		{"max_concurrency: cannot be set", Settings{Kind: pull, MaxConcurrency: new(5)}},
		{"batch.max_events: ", Settings{URL: url, Batch: &BatchSettings{MaxEvents: new(0)}}},
		{"batch.max_wait: ", Settings{URL: url, Batch: &BatchSettings{MaxWait: new(time.Minute + 1)}}},
		{"batch.max_bytes: ", Settings{URL: url, Batch: &BatchSettings{MaxBytes: new(4<<20 + 1)}}},
		{"oauth2.token_url: is required", Settings{URL: url, OAuth2: &OAuth2Settings{ClientID: new("shop")}}},
		{"oauth2.client_secret: ", Settings{URL: url, OAuth2: &OAuth2Settings{TokenURL: url, ClientID: new("shop"), ClientSecret: new(credentials.Mask)}}},
		{"oauth2.token_url: " + privateHost + " is a private", Settings{URL: url, OAuth2: login("https://" + privateHost)}},
		{"oauth2.token_url: only https://", Settings{URL: url, OAuth2: login("http://login.example")}},
		{"tls.client_key: does not match", Settings{URL: url, TLS: &TLSSettings{ClientCertificate: newIdentity(t).ClientCertificate, ClientKey: newIdentity(t).ClientKey}}},
		{"tls.ca: ", Settings{URL: url, TLS: &TLSSettings{CA: new(hidden)}}},
		{"sqs.queue_url: " + privateHost + " is a private", queue("https://" + privateHost + "/1/orders")},
		{"sqs.queue_url: only https://", queue("http://queues.example/1/orders")},
		{"kafka.brokers: " + privateHost + " is a private", topic(privateHost+":9093", false)},
		{"kafka.brokers: number 1", topic("shop:"+hidden+"@kafka.example:9093", true)},
		{"kafka.plaintext: kafka.example:9092 must be reached with TLS", topic("kafka.example:9092", true)},
	} {
		requireMistake(t, es.CheckNew(t.Context(), "acme", c.Settings), c.want)
	}
}

func TestAnEditThatCannotWorkOrWouldMoveASecretIsRefused(t *testing.T) {
	es, identity := newEndpoints(t), newIdentity(t)
	withToken := newDraft(t, es, Settings{URL: new(bankURL), OAuth2: login(tokenURL)})
	withKey := newDraft(t, es, Settings{URL: new(bankURL), TLS: identity})
	withHeader := newDraft(t, es, Settings{URL: new(bankURL), Headers: &map[string]string{"authorization": hidden}})
	batched := newDraft(t, es, Settings{URL: new(bankURL), Batch: &BatchSettings{MaxEvents: new(5)}})
	sqs, kafka := newDraft(t, es, queue(queueURL)), newDraft(t, es, topic(allowedHost+":9093", false))
	kafkaWithKey := kafka.must(t, Settings{TLS: &TLSSettings{ClientCertificate: identity.ClientCertificate, ClientKey: identity.ClientKey}})
	chat, mask := transform.PresetFor("https://hooks.slack.com/services/a").Expression, new(credentials.Mask)
	padded := new(" " + credentials.Mask + "\n")
	for _, c := range []struct {
		want string
		from draft
		Settings
	}{
		{"kind: is sqs and cannot change", sqs, Settings{Kind: new("http")}},
		{"sqs: needs", sqs, Settings{SQS: &SQSSettings{}}},
		{"oauth2: OAuth2 sets the Authorization header", withHeader, Settings{OAuth2: login(tokenURL)}},
		{"headers: OAuth2 sets the Authorization header", withToken, Settings{Headers: &map[string]string{"AUTHORIZATION": hidden}}},
		{"url: OAuth2 sets the Authorization header", withToken, Settings{URL: new("https://shop:" + hidden + "@bank.example/in")}},
		{"url: a client certificate", withKey, Settings{URL: new("http://" + allowedHost)}},
		{"kafka.plaintext: a client certificate", kafkaWithKey, topic(allowedHost+":9093", true)},
		{"transform: a chat service", batched, Settings{Transform: &chat}},
		{"oauth2.client_secret: tokens for the stored secret", withToken, Settings{URL: new(otherURL)}},
		{"oauth2.client_secret: tokens for the stored secret", withToken, Settings{URL: new(otherURL), OAuth2: &OAuth2Settings{ClientSecret: mask}}},
		{"oauth2.client_secret: the stored secret", withToken, Settings{OAuth2: &OAuth2Settings{TokenURL: new(otherURL)}}},
		{"tls.client_key: the stored key", withKey, Settings{URL: new(otherURL)}},
		{"tls.client_key: the stored key", withKey, Settings{URL: new(otherURL), TLS: &TLSSettings{ClientCertificate: identity.ClientCertificate, ClientKey: mask}}},
		{"tls.client_key: the stored key", withKey, Settings{OAuth2: login(tokenURL)}},
		{"tls.client_key: the stored key", kafkaWithKey, topic("other.example:9093", false)},
		{"sqs.secret_access_key: the stored key", sqs, Settings{SQS: &SQSSettings{QueueURL: new(queueURL + "2")}}},
		{"sqs.secret_access_key: the stored key", sqs, Settings{SQS: &SQSSettings{QueueURL: new(queueURL + "2"), SecretAccessKey: padded}}},
		{"oauth2.client_secret: ", withToken, Settings{URL: new(otherURL), OAuth2: &OAuth2Settings{ClientSecret: padded}}},
		{"tls.client_key: ", withKey, Settings{URL: new(otherURL), TLS: &TLSSettings{ClientKey: padded}}},
		{"kafka.password: ", kafka, Settings{TLS: &TLSSettings{CA: identity.CA}, Kafka: &KafkaSettings{Password: padded}}},
		{"kafka.password: ", kafka, Settings{Kafka: &KafkaSettings{Brokers: &[]string{allowedHost + ":9093", "other.example:9093"}}}},
		{"kafka.password: ", kafka, Settings{TLS: &TLSSettings{CA: identity.CA}}},
		{"kafka.brokers: without TLS, give brokers and plaintext together", kafka, Settings{Kafka: &KafkaSettings{Plaintext: new(true), Password: new(hidden)}}},
	} {
		_, err := c.from.with(t, c.Settings)
		requireMistake(t, err, c.want)
	}
}

func TestStoredSecretsAreNotSentToAServerThatANewAuthorityVouchesFor(t *testing.T) {
	es, identity, authority := newEndpoints(t), newIdentity(t), tlstest.NewAuthority(t)
	ca, other, mask := tlstest.Text(t, authority.File), *identity.CA, credentials.Mask
	trusting := func(s Settings, ca string) Settings {
		s.TLS = &TLSSettings{CA: &ca}
		return s
	}
	withLogin := func(password string) Settings {
		return Settings{URL: new("https://shop:" + password + "@bank.example/in")}
	}
	for field, c := range map[string]struct{ given, masked Settings }{
		"url": {withLogin(hidden), withLogin(mask)},
		"headers": {
			Settings{URL: new(bankURL), Headers: &map[string]string{"A": hidden, "B": hidden}},
			Settings{Headers: &map[string]string{"A": "typed", "B": mask}},
		},
		"oauth2.client_secret": {Settings{URL: new(bankURL), OAuth2: login(tokenURL)}, Settings{OAuth2: &OAuth2Settings{ClientSecret: &mask}}},
		"kafka.password":       {topic(allowedHost+":9093", false), Settings{Kafka: &KafkaSettings{Password: &mask}}},
	} {
		t.Run(field, func(t *testing.T) {
			first := trusting(c.given, ca)
			public, private := newDraft(t, es, c.given), newDraft(t, es, first)
			for _, from := range []draft{public, private} {
				for _, edit := range []Settings{trusting(Settings{}, other), trusting(Settings{}, ca+other), trusting(c.masked, other)} {
					_, err := from.with(t, edit)
					requireMistake(t, err, field+": ")
				}
			}
			both := private.must(t, trusting(c.given, ca+other))
			for _, fewer := range []string{other + ca, other, ""} {
				both.must(t, trusting(Settings{}, fewer))
			}
			private.must(t, trusting(Settings{}, renewed(t, authority, ca)))

			row := trusting(c.given, other)
			private.must(t, row.changedFrom(first.digests()).withSecretsFrom(row, private.creds))
		})
	}
	withKey := newDraft(t, es, Settings{URL: new(bankURL), TLS: identity})
	assert.Equal(t, *identity.ClientKey, withKey.must(t, trusting(Settings{}, ca)).creds.TLS.ClientKey, "a server learns nothing of the key")
}

// renewed returns a later certificate for the same key.
func renewed(t *testing.T, authority *tlstest.Authority, ca string) string {
	t.Helper()
	block, _ := pem.Decode([]byte(ca))
	certificate, err := x509.ParseCertificate(block.Bytes)
	require.NoError(t, err)
	certificate.NotAfter = certificate.NotAfter.AddDate(1, 0, 0)
	return tlstest.Text(t, authority.Sign(t, certificate, publicOnly{key: certificate.PublicKey}))
}

type publicOnly struct {
	crypto.Signer
	key crypto.PublicKey
}

func (p publicOnly) Public() crypto.PublicKey { return p.key }

func TestOnlyAFIFOQueueCanBeOrdered(t *testing.T) {
	es, order := newEndpoints(t), Settings{Ordered: new(true), found: lookups{partitions: 1}}
	standard, fifo := newDraft(t, es, queue(queueURL)), newDraft(t, es, queue(queueURL+".fifo"))
	requireMistake(t, es.apply(t.Context(), order, &standard.e, &standard.creds), "ordered: a standard SQS queue")
	require.NoError(t, es.apply(t.Context(), order, &fifo.e, &fifo.creds))
	_, err := fifo.with(t, queue(queueURL))
	requireMistake(t, err, "sqs.queue_url: a standard SQS queue")
}

func TestAnEmptyBatchIsRefusedForANewEndpoint(t *testing.T) {
	_, _, err := newEndpoints(t).Create(t.Context(), "acme", Settings{URL: new(bankURL), Batch: &BatchSettings{}})
	requireMistake(t, err, "batch: is empty")
}

func TestTheOperatorsSettingsCanRuleAPartnersOut(t *testing.T) {
	es := newEndpoints(t)
	es.guard = egress.New(egress.Config{HTTPSOnly: true, Resolver: noNames{}})
	requireMistake(t, es.CheckNew(t.Context(), "acme", topic("kafka.example:9092", true)), "kafka.plaintext: the operator allows no connection")

	file, err := setting.Parse("profiles.yaml", []byte("{legacy: {legacy_signature: {header: Authorization}}, default: legacy}"))
	require.NoError(t, err)
	legacy, _ := file.Lookup("legacy")
	defaultName, _ := file.Lookup("default")
	es.profiles, err = profile.Read([]setting.Value{legacy}, &defaultName)
	require.NoError(t, err)
	requireMistake(t, es.CheckNew(t.Context(), "acme", Settings{URL: new(bankURL), OAuth2: login(tokenURL)}),
		"oauth2: OAuth2 sets the Authorization header, and the endpoint's profile")
}

func TestAnEditChangesOnlyTheFieldsThatItGives(t *testing.T) {
	es, identity, renewal := newEndpoints(t), newIdentity(t), newIdentity(t)
	bank := newDraft(t, es, Settings{URL: new(bankURL), OAuth2: login(tokenURL), TLS: identity, Batch: &BatchSettings{MaxEvents: new(5)}})
	edited := bank.must(t, Settings{
		URL: new(bankURL + "/v2"), Batch: &BatchSettings{MaxWait: new(time.Duration(0))}, TLS: &TLSSettings{CA: new("")},
		OAuth2: &OAuth2Settings{TokenURL: new(tokenURL + "/v2"), ClientSecret: new(credentials.Mask), Scopes: &[]string{"a b"}},
	})
	assert.Equal(t, endpoint.Batch{MaxEvents: 5, MaxBytes: 1 << 20}, edited.e.Batch)
	assert.Equal(t, &credentials.OAuth2{TokenURL: tokenURL + "/v2", ClientID: "shop", ClientSecret: hidden, Scopes: []string{"a", "b"}}, edited.creds.OAuth2)
	assert.Equal(t, &credentials.TLS{ClientCertificate: *identity.ClientCertificate, ClientKey: *identity.ClientKey}, edited.creds.TLS)

	oneFile := strings.ReplaceAll(*renewal.ClientKey+*renewal.ClientCertificate, "\n", "\r\n")
	moved := bank.must(t, Settings{URL: new(otherURL), OAuth2: &OAuth2Settings{ClientSecret: new("typed")}, TLS: &TLSSettings{ClientCertificate: &oneFile}})
	assert.Equal(t, &credentials.TLS{ClientCertificate: *renewal.ClientCertificate, ClientKey: *renewal.ClientKey, CA: *identity.CA}, moved.creds.TLS)
	assert.Equal(t, &credentials.TLS{CA: *identity.CA}, bank.must(t, Settings{TLS: &TLSSettings{ClientCertificate: new("")}}).creds.TLS)

	bare := bank.must(t, Settings{URL: new(otherURL), Batch: &BatchSettings{}, OAuth2: &OAuth2Settings{}, TLS: &TLSSettings{}})
	assert.Equal(t, credentials.Credentials{URL: otherURL, Secret: bank.creds.Secret}, bare.creds)
	assert.False(t, bare.e.Batch.On())

	local := bare.must(t, Settings{OAuth2: login("http://" + allowedHost)}).must(t, Settings{OAuth2: &OAuth2Settings{Audience: new("bank")}})
	assert.True(t, local.creds.OAuth2.AllowedNetworksOnly)
	kafka := newDraft(t, es, topic(allowedHost+":9092", true)).must(t, Settings{Kafka: &KafkaSettings{Topic: new("refunds")}})
	assert.Equal(t, hidden, kafka.creds.Kafka.Password)
	assert.Equal(t, &credentials.Kafka{Brokers: []string{allowedHost + ":9092"}, Topic: "refunds", Plaintext: true},
		kafka.must(t, Settings{Kafka: &KafkaSettings{SASLMechanism: new("")}}).creds.Kafka)
}

func TestAKindThatIsNoLongerOfferedCanBeKeptButNotMoved(t *testing.T) {
	es := newEndpoints(t)
	http, sqs, kafka := newDraft(t, es, Settings{URL: new(bankURL)}), newDraft(t, es, queue(queueURL)), newDraft(t, es, topic("kafka.example:9093", false))
	es.kinds = []endpoint.Kind{endpoint.Pull}

	requireMistake(t, es.CheckNew(t.Context(), "acme", queue(queueURL)), "kind: sqs is not offered")
	requireMistake(t, es.CheckNew(t.Context(), "acme", Settings{URL: new(bankURL)}), "kind: http is not offered")
	require.NoError(t, es.CheckNew(ForNotices(t.Context()), notice.Tenant, Settings{URL: new(bankURL)}))
	assert.Equal(t, "rotated", sqs.must(t, Settings{SQS: &SQSSettings{SecretAccessKey: new("rotated")}}).creds.SQS.SecretAccessKey)
	_, err := sqs.with(t, queue(queueURL+"2"))
	requireMistake(t, err, "sqs.queue_url: cannot change")
	_, err = kafka.with(t, topic("other.example:9093", false))
	requireMistake(t, err, "kafka.brokers: cannot change")
	_, err = http.with(t, Settings{URL: new(otherURL)})
	requireMistake(t, err, "url: cannot change")
}

func TestAnEndpointKeepsItsFirstPartition(t *testing.T) {
	require.ErrorIs(t, setOrdered(&endpoint.Endpoint{}, true, lookups{}), errNoPartition)
	rapid.Check(t, func(t *rapid.T) {
		e, partitions := &endpoint.Endpoint{ID: rapid.String().Draw(t, "id")}, rapid.IntRange(1, 100).Draw(t, "partitions")
		require.NoError(t, setOrdered(e, true, lookups{partitions: partitions}))
		first := e.Partition
		require.Less(t, int(first), partitions)
		for _, ordered := range rapid.SliceOf(rapid.Bool()).Draw(t, "switches") {
			// With 0, Kafka is down.
			require.NoError(t, setOrdered(e, ordered, lookups{partitions: rapid.IntRange(0, 200).Draw(t, "later")}))
			require.Equal(t, ordered, e.Ordered)
			require.Equal(t, first, e.Partition)
		}
	})
}

func TestAnImportBringsTheSecretsThatAMoveNeeds(t *testing.T) {
	es := newEndpoints(t)
	bank, kafka := Settings{URL: new(bankURL), OAuth2: login(tokenURL), TLS: newIdentity(t)}, topic("kafka.example:9093", false)
	kafka.TLS = newIdentity(t)
	for _, c := range []struct {
		before Settings
		edit   func(*Settings)
		want   []string
	}{
		{bank, func(s *Settings) { s.URL = new(bankURL + "/v2") }, []string{"url"}},
		{bank, func(s *Settings) { s.URL = new(otherURL) }, []string{"oauth2", "tls", "url"}},
		{bank, func(s *Settings) { s.OAuth2 = login(otherURL) }, []string{"oauth2", "tls"}},
		{kafka, func(s *Settings) { s.Kafka = topic("other.example:9093", false).Kafka }, []string{"kafka", "tls"}},
		{kafka, func(s *Settings) { s.TLS = newIdentity(t) }, []string{"kafka", "tls"}},
	} {
		stored, row := newDraft(t, es, c.before), c.before
		c.edit(&row)
		changed := row.changedFrom(c.before.digests()).withSecretsFrom(row, stored.creds)
		assert.Equal(t, c.want, changed.names())
		stored.must(t, changed)
	}
}

// Imports store these, so another digest would make the next import undo what partners have changed.
func TestTheDigestsOfObjectsStayTheSame(t *testing.T) {
	empty := Settings{Batch: &BatchSettings{}, OAuth2: &OAuth2Settings{}, TLS: &TLSSettings{}, SQS: &SQSSettings{}, Kafka: &KafkaSettings{}}
	assert.Equal(t, map[string]string{
		"batch": "y6/g7acaLVT2", "oauth2": "a2eyLiPYNdZN", "tls": "ANM7A4vVz+1Y", "sqs": "Cjuemt5iarUK", "kafka": "cNqwixzdDseU",
	}, empty.digests())
}
