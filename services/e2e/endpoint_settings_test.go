package e2e_test

import (
	"encoding/csv"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

// No event is published here, so nothing connects to these.
const (
	idleHost     = "127.0.0.1:1"
	storedSecret = "stays-hidden"
)

func TestEndpointSettings(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--endpoint-kinds=http,pull,sqs,kafka"),
		eachKindIsReadSentBackAndRepaired, aPullTokenIsShownLikeASecret, aTableOfAllKindsIsImportedAgain)
}

// identityPEM returns a client certificate for "shop", followed by its key.
func identityPEM(t *testing.T) string {
	files := tlstest.NewAuthority(t).Issue(t, "shop")
	return string(must(os.ReadFile(files.Cert))(t)) + string(must(os.ReadFile(files.Key))(t))
}

func eachKindIsReadSentBackAndRepaired(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx, secret := connect(t, s), t.Context(), new(storedSecret)
	reader := newKey(t, s, `"scopes": ["read"]`)
	for listed, settings := range map[string]client.EndpointSettings{
		"https://" + idleHost + " (ordered, batches of 100, oauth2, certificate until ": {
			URL: new("https://" + idleHost), Headers: map[string]string{}, Ordered: new(true), Batch: &client.BatchSettings{MaxWait: new(250 * time.Millisecond)},
			OAuth2: &client.OAuth2Settings{TokenURL: new("https://" + idleHost + "/private-path"), ClientID: new("shop"), ClientSecret: secret},
			TLS:    &client.TLSSettings{ClientCertificate: new(identityPEM(t))},
		},
		" (pull, ordered)": {Kind: new("pull"), Ordered: new(true)},
		"/1/orders (sqs)": {Kind: new("sqs"), SQS: &client.SQSSettings{
			QueueURL: new("http://" + idleHost + "/1/orders"), Region: new("eu-west-1"), AccessKeyID: new("AKIAEXAMPLE"), SecretAccessKey: secret,
		}},
		"kafka://" + idleHost + "/orders (kafka)": {Kind: new("kafka"), Kafka: &client.KafkaSettings{
			Brokers: []string{idleHost}, Topic: new("orders"), Plaintext: new(true), SASLMechanism: new("plain"), Username: new("shop"), Password: secret,
		}},
	} {
		created := must(api.CreateEndpoint(ctx, tenant.Name, settings))(t)
		path := "/endpoints/" + created.ID
		unchanged := func() {
			t.Helper()
			read := must(api.Endpoint(ctx, tenant.Name, created.ID))(t)
			read.Secret, read.PullToken, read.UpdatedAt = created.Secret, created.PullToken, created.UpdatedAt
			assert.Equal(t, created, read)
		}
		assert.Contains(t, runAdmin(t, s, "endpoints", "--tenant", tenant.Name, "--kind", created.Kind), listed)
		if settings.TLS != nil {
			assert.Equal(t, &client.Batch{MaxEvents: 100, MaxWait: 250 * time.Millisecond, MaxBytes: 1 << 20}, created.Batch)
			assert.Equal(t, "CN=shop", created.TLS.Subject)
			assert.True(t, created.TLS.ExpiresAt.After(time.Now()))
			assert.Contains(t, rig.ProblemDetail(t, tenant.Call("PATCH "+path, `{"batch": {"max_wait": "soon"}}`), http.StatusUnprocessableEntity), "batch.max_wait: ")
			tenant.Patch(created.ID, `{"batch": {"max_wait": 0.25}}`)
		}

		forAdmin, forReader := tenant.Call("GET "+path, "").Body, reader.call(t, s, "GET /v1/tenants/"+tenant.Name+path, "").Body
		assert.NotRegexp(t, storedSecret+"|PRIVATE KEY|pull_token", forAdmin+forReader)
		assert.NotContains(t, forReader, "private-path")
		tenant.Patch(created.ID, forAdmin)
		tenant.Patch(created.ID, forReader)
		unchanged()

		tenant.DamageCredentials(created.ID)
		tenant.Patch(created.ID, tenant.Call("GET "+path, "").Body)
		rig.ProblemDetail(t, tenant.Call("PATCH "+path, `{"oauth2": {}}`), http.StatusConflict)
		settings.Secret = &created.Secret
		must(api.UpdateEndpoint(ctx, tenant.Name, created.ID, settings))(t)
		unchanged()
	}
	assert.NotContains(t, s.Output(), storedSecret)
}

func aPullTokenIsShownLikeASecret(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx := connect(t, s), t.Context()
	e := must(api.CreateEndpoint(ctx, tenant.Name, client.EndpointSettings{Kind: new("pull")}))(t)
	require.NotEmpty(t, e.PullToken)
	assert.True(t, strings.HasSuffix(e.PullURL, "/v1/pull/"+e.ID), e.PullURL)
	must(api.RotateSecret(ctx, tenant.Name, e.ID, client.RotationOptions{}))(t)
	assert.Equal(t, e.PullToken, must(api.PullToken(ctx, tenant.Name, e.ID))(t))
	rotated := must(api.RotatePullToken(ctx, tenant.Name, e.ID))(t)
	assert.NotEqual(t, e.PullToken, rotated)
	assert.Equal(t, rotated, must(api.PullToken(ctx, tenant.Name, e.ID))(t))

	rig.ProblemDetail(t, tenant.Call("POST /endpoints/"+tenant.CreateEndpoint(unused).ID+"/rotate-pull-token", ""), http.StatusConflict)
	audit := s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body
	assert.Equal(t, 1, strings.Count(audit, "endpoint.rotate_pull_token"))
	assert.NotContains(t, audit, rotated)
}

func aTableOfAllKindsIsImportedAgain(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx := connect(t, s), t.Context()
	table := [][]string{
		{"external_id", "url", "kind", "ordered", "batch.max_events", "tls.client_certificate", "kafka.brokers", "kafka.topic"},
		{"plain", "https://" + idleHost, "", "", "", "", "", ""},
		{"bank", "https://" + idleHost, "http", "yes", "50", identityPEM(t), "", ""},
		{"firewall", "", "pull", "", "", "", "", ""},
		{"topic", "", "kafka", "", "", "", idleHost, "orders"},
	}
	run := func(rows [][]string, want string) {
		t.Helper()
		var file strings.Builder
		require.NoError(t, csv.NewWriter(&file).WriteAll(rows))
		assert.Contains(t, runAdmin(t, s, "import", rig.File(t, file.String()), "--tenant", tenant.Name), want)
	}
	find := func(externalID string) (found client.Endpoint) {
		for e, err := range api.Endpoints(ctx, tenant.Name, client.EndpointFilter{ExternalID: externalID}) {
			found = must(e, err)(t)
		}
		return found
	}

	run([][]string{table[0][:2], table[1][:2]}, "1 created")
	tenant.Patch(find("plain").ID, `{"ordered": true, "batch": {"max_events": 7}}`)
	run(table, "3 created, 0 updated, 1 unchanged")
	assert.True(t, find("plain").Ordered, "the empty cells of new columns remove nothing")
	assert.NotEmpty(t, must(api.PullToken(ctx, tenant.Name, find("firewall").ID))(t))

	tenant.Patch(find("bank").ID, `{"ordered": false}`)
	run(table, "0 updated, 4 unchanged")
	table[2][1], table[2][4] = "https://127.0.0.1:2", ""
	run(table, "1 updated, 3 unchanged")
	bank := find("bank")
	assert.Equal(t, table[2][1], bank.URL)
	assert.False(t, bank.Ordered, "an unchanged cell does not undo the partner's change")
	assert.Nil(t, bank.Batch)
	assert.Contains(t, s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body, `["batch","tls","url"]`)
}
