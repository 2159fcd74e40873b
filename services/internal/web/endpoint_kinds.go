package web

import (
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func (e EndpointView) IsHTTP() bool  { return e.Kind == endpoint.HTTP }
func (e EndpointView) IsPull() bool  { return e.Kind == endpoint.Pull }
func (e EndpointView) IsSQS() bool   { return e.Kind == endpoint.SQS }
func (e EndpointView) IsKafka() bool { return e.Kind == endpoint.Kafka }

// kindText is what the pages say differently for each kind of endpoint.
type kindText struct {
	// tag marks it in a list.
	tag string
	// secrets is what is stored encrypted, and sent completes "No event was".
	secrets, sent string
}

var kindTexts = map[endpoint.Kind]kindText{
	endpoint.HTTP:  {secrets: "URL, headers and secret", sent: "sent to it"},
	endpoint.Pull:  {tag: "Pull", secrets: "token and secret", sent: "pulled from it"},
	endpoint.SQS:   {tag: "SQS", secrets: "queue, key and secret", sent: "sent to it"},
	endpoint.Kafka: {tag: "Kafka", secrets: "brokers, login and secret", sent: "sent to it"},
}

func (e EndpointView) Secrets() string { return kindTexts[e.Kind].secrets }
func (e EndpointView) Sent() string    { return kindTexts[e.Kind].sent }

// HeaderName spells one of our headers as it arrives. In a queue, names are in lower case, and their case matters.
func (e EndpointView) HeaderName(suffix string) string {
	name := e.Rules.HeaderPrefix + "-" + suffix
	if e.IsSQS() || e.IsKafka() {
		return strings.ToLower(name)
	}
	return name
}

// Traits name what sets it apart from a plain endpoint.
func (e EndpointView) Traits() (traits []string) {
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
