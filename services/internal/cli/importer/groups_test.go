package importer

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
)

func TestAGroupIsAnObjectOrColumns(t *testing.T) {
	want := []item{{ExternalID: "1", Tenant: "acme", EndpointSettings: client.EndpointSettings{
		Kind: new("kafka"), Ordered: new(true), Batch: &client.BatchSettings{MaxEvents: new(50), MaxWait: new(500 * time.Millisecond)},
		TLS:   &client.TLSSettings{CA: new("first\nsecond")},
		Kafka: &client.KafkaSettings{Brokers: []string{"[::1]:9093", "b.example:9093"}, Plaintext: new(false), Password: new("007")},
	}}}
	for _, text := range []string{
		`{"tenant": "acme", "external_id": "1", "kind": "kafka", "ordered": true, "batch": {"max_events": 50, "max_wait": 0.5, "max_bytes": null},
			"tls": {"ca": "first\nsecond"}, "kafka": {"brokers": ["[::1]:9093", "b.example:9093"], "plaintext": false, "password": "007"}}`,
		`{"tenant": "acme", "external_id": "1", "kind": "kafka", "ordered": 1, "batch.max_events": "50", "batchMaxWait": "500ms",
			"tls_ca": "first\nsecond", "kafka": "{\"brokers\": \"[::1]:9093,b.example:9093\", \"plaintext\": \"no\", \"password\": \"007\"}"}`,
		"Tenant;External ID;Kind;Ordered;Batch max events;Batch max wait;TLS CA;Kafka brokers;Kafka plaintext;Kafka password\r\n" +
			"acme;1;Kafka;TRUE;50;0,5;\"first\r\nsecond\";['[::1]:9093', 'b.example:9093'];FALSE;\"=\"\"007\"\"\"\r\n",
		"tenant,external_id,kind,ordered,batch,tls.ca,kafka.brokers,kafka.plaintext,kafka.password\n" +
			`acme,1,kafka,yes,"{""max_events"": 50, ""max_wait"": ""500 ms""}","first` + "\n" + `second",[::1]:9093 b.example:9093,,007`,
	} {
		assert.Equal(t, want, items(t, text), text)
	}
}

func TestOneTableHoldsEndpointsOfAllSorts(t *testing.T) {
	rows := items(t, "tenant,external_id,kind,ordered,batch.max_events,batch.max_wait,oauth2.client_id,oauth2.client_secret,tls,sqs.region,kafka.plaintext\n"+
		"acme,1,,,,,,,,,FALSE\n"+"acme,2,,,,5,shop,,{},,\n")
	none := client.EndpointSettings{Ordered: new(false), Batch: &client.BatchSettings{}, OAuth2: &client.OAuth2Settings{}, TLS: &client.TLSSettings{}}
	assert.Equal(t, none, rows[0].EndpointSettings)
	assert.Equal(t, &client.BatchSettings{MaxEvents: new(100), MaxWait: new(5 * time.Second)}, rows[1].Batch)
	assert.Equal(t, &client.OAuth2Settings{ClientID: new("shop")}, rows[1].OAuth2, "an empty secret keeps the stored one")
}

func TestOutpostsQueueKeepsItsAWSKeyApartFromTheSigningSecret(t *testing.T) {
	got := items(t, `{"id": "1", "type": "aws_sqs", "secret": "signs", "config": {"queue_url": "https://q"}, "credentials": {"key": "id", "secret": "aws"}}`)
	assert.Equal(t, client.EndpointSettings{
		Kind: new("sqs"), Secret: new("signs"), SQS: &client.SQSSettings{QueueURL: new("https://q"), AccessKeyID: new("id"), SecretAccessKey: new("aws")},
	}, got[0].EndpointSettings)
}

func TestAMistakeInAGroupNamesItsField(t *testing.T) {
	const header = "tenant,external_id,"
	for text, want := range map[string]string{
		`{"ordered": "sometimes"}`:                             "ordered: must be true or false",
		`{"batch": true}`:                                      "batch: must be a JSON object, or be given as batch.max_events",
		`{"batch": {"max_event": 5}}`:                          `"batch.max_event" is not a field of an endpoint; rename it, or name it in --ignore. The fields are batch.max_events`,
		`{"batch": {"max_wait": "soon"}}`:                      "batch.max_wait: must be a number of seconds",
		`{"batch": {"max_bytes": 1}, "batch.max_bytes": 2}`:    "batch.max_bytes: is given twice",
		`{"oauth2": {"client_secret": ["hunter2"]}}`:           "oauth2.client_secret: must be a text",
		`{"kafka": {"brokers": [9092]}}`:                       "kafka.brokers: must be an array of texts",
		header + "oauth2\na,1,{'client_secret': 'hunter2'}":    "oauth2: must be a JSON object",
		header + "batch.max_events\na,1,1.000":                 "batch.max_events: 1.000 may be thousands",
		header + "oauth2.client_id\na,1,1.23457E+15":           "oauth2.client_id: a spreadsheet has rounded it",
		header + "oauth2.client_id,oauth2.audience\na,1,b,NaN": "oauth2.audience: looks like an export's word for no value",
	} {
		rows, err := read(strings.NewReader(text), nil)
		require.NoError(t, err)
		require.ErrorContains(t, rows[0].err, want)
		assert.NotContains(t, rows[0].err.Error(), "hunter2")
	}
}
