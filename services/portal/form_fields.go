package portal

import (
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/web"
)

// formSettings are the settings that the form can have, by their names in the API.
var formSettings = []string{
	"kind", "url", "description", "event_types", "payload_version", "filter", "transform", "contact_email", "headers", "max_concurrency", "rate_limit",
	"ordered", "batch", "oauth2", "tls", "sqs", "kafka",
}

// groups has the fields of each setting that has several. Such a setting is saved, and conflicts with another's change, as a whole.
// A field that ends in _saved is hidden, and says that a value is stored. So an empty field for a secret can stand for the stored one.
var groups = map[string][]string{
	"batch":  {"batch_max_events", "batch_max_wait", "batch_max_bytes", "batch_saved"},
	"oauth2": {"oauth2_token_url", "oauth2_client_id", "oauth2_client_secret", "oauth2_scopes", "oauth2_audience", "oauth2_saved", "oauth2_remove"},
	"tls":    {"tls_client_certificate", "tls_client_key", "tls_ca", "tls_saved", "tls_remove"},
	"sqs":    {"sqs_queue_url", "sqs_region", "sqs_access_key_id", "sqs_secret_access_key", "sqs_saved"},
	"kafka":  {"kafka_brokers", "kafka_topic", "kafka_plaintext", "kafka_sasl_mechanism", "kafka_username", "kafka_password", "kafka_saved"},
}

func fieldsOf(setting string) []string {
	if fields, isGroup := groups[setting]; isGroup {
		return fields
	}
	return []string{setting}
}

// fieldFor finds the field for a name in an error, such as oauth2.token_url. If there is none, that is the whole setting.
func fieldFor(name string) string {
	setting, part, _ := strings.Cut(name, ".")
	if field := setting + "_" + part; slices.Contains(groups[setting], field) {
		return field
	}
	return setting
}

// causeAt leaves out what a cause says about the mask in a group's secret, whose field is empty and shows none.
func causeAt(field, cause string) string {
	if slices.Contains(formSettings, field) {
		return cause
	}
	return strings.TrimSuffix(cause, " in place of "+credentials.Mask)
}

// kindsWith has the kinds of endpoint to which a setting applies. The other settings apply to all.
var kindsWith = map[string][]endpoint.Kind{
	"url": {endpoint.HTTP}, "headers": {endpoint.HTTP}, "batch": {endpoint.HTTP}, "oauth2": {endpoint.HTTP},
	"tls": {endpoint.HTTP, endpoint.Kafka}, "sqs": {endpoint.SQS}, "kafka": {endpoint.Kafka},
	"max_concurrency": {endpoint.HTTP, endpoint.SQS, endpoint.Kafka}, "rate_limit": {endpoint.HTTP, endpoint.SQS, endpoint.Kafka},
}

func appliesTo(kind, setting string) bool {
	kinds, isLimited := kindsWith[setting]
	return !isLimited || slices.ContainsFunc(kinds, func(k endpoint.Kind) bool { return k.String() == kind })
}

// Has reports whether the form has a setting, for any of the kinds that can be chosen.
func (p formPage) Has(setting string) bool {
	if isCredential := slices.Contains(credentialSettings, setting); isCredential && p.Form.LacksCredentials() || !isCredential && p.Repairs {
		return false
	}
	return appliesTo(p.Form.Kind(), setting) || slices.ContainsFunc(p.Kinds, func(k kindChoice) bool { return appliesTo(k.Value, setting) })
}

// credentialSettings are stored encrypted. They are all that a repair asks for.
var credentialSettings = []string{"url", "headers", "oauth2", "tls", "sqs", "kafka"}

// KindsWith is the value of data-kinds, by which the style sheet hides a setting while another kind is chosen.
func (formPage) KindsWith(setting string) string {
	var names []string
	for _, kind := range kindsWith[setting] {
		names = append(names, kind.String())
	}
	return strings.Join(names, " ")
}

// IsOpen reports whether a section has a value or a mistake in one of its settings.
func (p formPage) IsOpen(settings ...string) bool {
	return slices.ContainsFunc(settings, func(setting string) bool {
		return p.Mistakes[setting] != "" || slices.ContainsFunc(fieldsOf(setting), func(name string) bool {
			return p.Form.Values[name] != "" || p.Mistakes[name] != ""
		})
	})
}

// field is the data of the templates in fields.html.
type field struct {
	Name, Setting, Label, Value, Placeholder, Help string
	IsOptional                                     bool
	Mistake                                        *web.Mistake
}

// Field describes one of the form's fields. Its methods add to the description.
func (p formPage) Field(name, label string) field {
	setting, _, _ := strings.Cut(name, "_")
	if groups[setting] == nil {
		setting = name
	}
	return field{Name: name, Setting: setting, Label: label, Value: p.Form.Values[name], Mistake: p.Mistakes.At(name)}
}

// Secret describes a field whose stored value is never shown.
func (p formPage) Secret(name, label string) field {
	f := p.Field(name, label)
	// The mistake may be that it was left empty.
	if p.Form.Values[f.Setting+"_saved"] != "" && f.Mistake == nil {
		f.Placeholder = "Saved. Leave this empty to keep it."
	}
	return f
}

func (f field) Optional() field {
	f.IsOptional = true
	return f
}

func (f field) Like(placeholder string) field {
	f.Placeholder = placeholder
	return f
}

func (f field) Explained(help string) field {
	f.Help = help
	return f
}

// kindChoice is a way to receive events, as a new endpoint's form offers it.
type kindChoice struct {
	web.Choice
	Help string
}

var kindTexts = map[endpoint.Kind]struct{ label, help string }{
	endpoint.HTTP:  {"At a URL", "We post each event to your server."},
	endpoint.Pull:  {"By pulling them", "Your program asks us for events. It works behind a firewall, and on a laptop."},
	endpoint.SQS:   {"In an SQS queue", "We send each event as a message to your queue in Amazon SQS."},
	endpoint.Kafka: {"In a Kafka topic", "We write each event as a record to your topic."},
}

func kindChoices(offered []endpoint.Kind, chosen string) (choices []kindChoice) {
	for _, kind := range offered {
		texts := kindTexts[kind]
		choices = append(choices, kindChoice{web.Choice{Value: kind.String(), Label: texts.label, Chosen: kind.String() == chosen}, texts.help})
	}
	return choices
}

// Mechanisms are the choices of a Kafka login.
func (p formPage) Mechanisms() []web.Choice {
	chosen := p.Form.Values["kafka_sasl_mechanism"]
	return append([]web.Choice{{Label: "None", Chosen: chosen == ""}}, web.ChoicesOf(saslMechanisms, chosen)...)
}
