package portal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/web"
)

// ticked is the value of a box that has a tick, and of a _saved field.
const ticked = "on"

const notWholeNumber = "Must be a whole number."

var saslMechanisms = []string{credentials.SASLPlain, credentials.SASLScramSHA256, credentials.SASLScramSHA512}

func tickIf(set bool) string {
	if set {
		return ticked
	}
	return ""
}

// batchTexts is a batch's limits as a person types them.
type batchTexts struct{ Events, Wait, Bytes string }

func textsOf(b endpoint.Batch) batchTexts {
	return batchTexts{strconv.Itoa(b.MaxEvents), fmt.Sprintf("%gs", b.MaxWait.Seconds()), strconv.Itoa(b.MaxBytes)}
}

func (formPage) BatchDefaults() batchTexts { return textsOf(endpoint.DefaultBatch) }

// fillGroups leaves the fields for secrets empty.
func (f form) fillGroups(e *control.Endpoint) {
	v := f.Values
	if b := textsOf(e.Batch); e.Batch.On() {
		v["batch_max_events"], v["batch_max_wait"], v["batch_max_bytes"], v["batch_saved"] = b.Events, b.Wait, b.Bytes, ticked
	}
	if o := e.OAuth2; o != nil {
		v["oauth2_token_url"], v["oauth2_client_id"], v["oauth2_saved"] = o.TokenURL, o.ClientID, ticked
		v["oauth2_scopes"], v["oauth2_audience"] = strings.Join(o.Scopes, " "), o.Audience
	}
	if t := e.TLS; t != nil {
		v["tls_client_certificate"], v["tls_ca"], v["tls_saved"] = t.ClientCertificate, t.CA, tickIf(t.ClientKey != "")
	}
	if q := e.SQS; q != nil {
		v["sqs_queue_url"], v["sqs_region"], v["sqs_access_key_id"], v["sqs_saved"] = q.QueueURL, q.Region, q.AccessKeyID, ticked
	}
	if k := e.Kafka; k != nil {
		v["kafka_brokers"], v["kafka_topic"], v["kafka_plaintext"] = strings.Join(k.Brokers, ", "), k.Topic, tickIf(k.Plaintext)
		v["kafka_sasl_mechanism"], v["kafka_username"], v["kafka_saved"] = k.Mechanism(), k.Username, tickIf(k.Password != "")
	}
}

func (f form) trimmed(field string) string { return strings.TrimSpace(f.Values[field]) }

// secret is the typed one, or else the mask that stands for the stored one.
func (f form) secret(setting, field string) *string {
	if f.trimmed(field) == "" && f.Values[setting+"_saved"] != "" {
		return new(credentials.Mask)
	}
	return new(f.Values[field])
}

// isBlank reports whether nothing is typed in any of a setting's fields.
func (f form) isBlank(setting string) bool {
	for _, field := range fieldsOf(setting) {
		if field != setting+"_saved" && f.trimmed(field) != "" {
			return false
		}
	}
	return true
}

// readBatch takes an empty number of events to mean no batches, unless that would ignore what was just typed beside it.
func (f form) readBatch(found web.Mistakes) *control.BatchSettings {
	if f.trimmed("batch_max_events") == "" {
		if !f.isBlank("batch") && f.Values["batch_saved"] == "" {
			found["batch_max_events"] = "Needed for batches. To go without them, empty the other two fields."
		}
		return &control.BatchSettings{}
	}
	defaults := textsOf(endpoint.DefaultBatch)
	events, eventsErr := strconv.Atoi(f.trimmed("batch_max_events"))
	size, sizeErr := strconv.Atoi(cmp.Or(f.trimmed("batch_max_bytes"), defaults.Bytes))
	wait, waitErr := parseWait(cmp.Or(f.trimmed("batch_max_wait"), defaults.Wait))
	if eventsErr != nil {
		found["batch_max_events"] = notWholeNumber
	}
	if sizeErr != nil {
		found["batch_max_bytes"] = notWholeNumber
	}
	if waitErr != nil {
		found["batch_max_wait"] = "Must be a time, such as 500ms or 2s."
	}
	return &control.BatchSettings{MaxEvents: &events, MaxWait: &wait, MaxBytes: &size}
}

// parseWait takes a plain number as seconds, as the API does.
func parseWait(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	return time.ParseDuration(strings.ReplaceAll(text, " ", ""))
}

func (f form) readOAuth2() *control.OAuth2Settings {
	if f.isBlank("oauth2") || f.Values["oauth2_remove"] != "" {
		return &control.OAuth2Settings{}
	}
	return &control.OAuth2Settings{
		TokenURL: new(f.trimmed("oauth2_token_url")), ClientID: new(f.trimmed("oauth2_client_id")), ClientSecret: f.secret("oauth2", "oauth2_client_secret"),
		Scopes: new(strings.Fields(f.Values["oauth2_scopes"])), Audience: new(f.trimmed("oauth2_audience")),
	}
}

func (f form) readTLS() *control.TLSSettings {
	certificate, key, ca := f.trimmed("tls_client_certificate"), *f.secret("tls", "tls_client_key"), f.trimmed("tls_ca")
	if f.Values["tls_remove"] != "" || certificate == "" && f.trimmed("tls_client_key") == "" {
		certificate, key = "", ""
	}
	if certificate == "" && key == "" && ca == "" {
		return &control.TLSSettings{}
	}
	return &control.TLSSettings{ClientCertificate: &certificate, ClientKey: &key, CA: &ca}
}

func (f form) readSQS() *control.SQSSettings {
	return &control.SQSSettings{
		QueueURL: new(f.trimmed("sqs_queue_url")), Region: new(f.trimmed("sqs_region")), AccessKeyID: new(f.trimmed("sqs_access_key_id")),
		SecretAccessKey: new(strings.TrimSpace(*f.secret("sqs", "sqs_secret_access_key"))),
	}
}

func (f form) readKafka() *control.KafkaSettings {
	password := f.secret("kafka", "kafka_password")
	// The stored password goes with the login.
	if f.Values["kafka_sasl_mechanism"] == "" {
		password = new(f.Values["kafka_password"])
	}
	return &control.KafkaSettings{
		Brokers: new(splitList(f.Values["kafka_brokers"])), Topic: new(f.trimmed("kafka_topic")), Plaintext: new(f.Values["kafka_plaintext"] != ""),
		SASLMechanism: new(f.Values["kafka_sasl_mechanism"]), Username: new(f.trimmed("kafka_username")), Password: password,
	}
}
