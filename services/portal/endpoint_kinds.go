package portal

import (
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func (e endpointView) IsHTTP() bool  { return e.Kind == endpoint.HTTP }
func (e endpointView) IsPull() bool  { return e.Kind == endpoint.Pull }
func (e endpointView) IsSQS() bool   { return e.Kind == endpoint.SQS }
func (e endpointView) IsKafka() bool { return e.Kind == endpoint.Kafka }

// kindText is what the pages say differently for each kind of endpoint.
type kindText struct {
	// label and help offer it in the form, and tag marks it in the list.
	label, help, tag string
	// secrets is what is stored encrypted, and sent completes "No event was".
	secrets, sent string
}

var kindTexts = map[endpoint.Kind]kindText{
	endpoint.HTTP: {
		label: "At a URL", help: "We post each event to your server.",
		secrets: "URL, headers and secret", sent: "sent to it",
	},
	endpoint.Pull: {
		label: "By pulling them", help: "Your program asks us for events. It works behind a firewall, and on a laptop.", tag: "Pull",
		secrets: "token and secret", sent: "pulled from it",
	},
	endpoint.SQS: {
		label: "In an SQS queue", help: "We send each event as a message to your queue in Amazon SQS.", tag: "SQS",
		secrets: "queue, key and secret", sent: "sent to it",
	},
	endpoint.Kafka: {
		label: "In a Kafka topic", help: "We write each event as a record to your topic.", tag: "Kafka",
		secrets: "brokers, login and secret", sent: "sent to it",
	},
}

func (e endpointView) Secrets() string { return kindTexts[e.Kind].secrets }
func (e endpointView) Sent() string    { return kindTexts[e.Kind].sent }

// HeaderName spells one of our headers as it arrives. In a queue, names are in lower case, and their case matters.
func (e endpointView) HeaderName(suffix string) string {
	name := e.Rules.HeaderPrefix + "-" + suffix
	if e.IsSQS() || e.IsKafka() {
		return strings.ToLower(name)
	}
	return name
}

// Traits name what sets it apart from a plain endpoint.
func (e endpointView) Traits() (traits []string) {
	if !e.IsHTTP() {
		traits = append(traits, kindTexts[e.Kind].tag)
	}
	if e.Ordered {
		traits = append(traits, "Ordered")
	}
	if e.Batch.On() {
		traits = append(traits, "Batches")
	}
	return traits
}
