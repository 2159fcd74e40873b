package control

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
)

// checkFitsKind refuses the settings that the kind has no use for. It accepts their empty values, which an endpoint has when it is
// sent back as it was read.
func checkFitsKind(s Settings, kind endpoint.Kind) error {
	only := func(field string, given bool, kinds ...endpoint.Kind) error {
		return invalidIf(given && !slices.Contains(kinds, kind), field,
			"cannot be set on an endpoint of kind %s; it is for: %s", kind, endpoint.KindNames(kinds))
	}
	return allMistakes(
		only("sqs", isSet(s.SQS), endpoint.SQS),
		only("kafka", isSet(s.Kafka), endpoint.Kafka),
		only("url", isSet(s.URL), endpoint.HTTP),
		only("headers", s.Headers != nil && len(*s.Headers) > 0, endpoint.HTTP),
		only("batch", isSet(s.Batch), endpoint.HTTP),
		only("oauth2", isSet(s.OAuth2), endpoint.HTTP),
		only("tls", isSet(s.TLS), endpoint.HTTP, endpoint.Kafka),
		only("rate_limit", isSet(s.RateLimit), endpoint.HTTP, endpoint.SQS, endpoint.Kafka),
		only("max_concurrency", isSet(s.MaxConcurrency), endpoint.HTTP, endpoint.SQS, endpoint.Kafka),
	)
}

// checkHasDestination is for settings that must be enough by themselves.
func checkHasDestination(s Settings, kind endpoint.Kind) error {
	return allMistakes(
		invalidIf(kind == endpoint.HTTP && s.URL == nil, "url", "is required"),
		invalidIf(kind == endpoint.SQS && s.SQS == nil, "sqs", "is required"),
		invalidIf(kind == endpoint.Kafka && s.Kafka == nil, "kafka", "is required"),
	)
}

// checkCombination refuses settings that are each valid, but cannot work together. It blames the one that s brings.
func (es *Endpoints) checkCombination(s Settings, e *endpoint.Endpoint, creds credentials.Credentials) error {
	given := s.given()
	conflict := func(found bool, field, other, cause string) error {
		if _, isGiven := given[field]; !isGiven {
			field = other
		}
		return invalidIf(found, field, "%s", cause)
	}
	const authorization = "Authorization"
	hasHeader := slices.ContainsFunc(slices.Collect(maps.Keys(creds.Headers)), func(name string) bool { return strings.EqualFold(name, authorization) })
	scheme, oauth2, tls := e.ProfileIn(es.profiles).CustomSignature, creds.OAuth2 != nil, creds.TLS != nil
	return allMistakes(
		conflict(oauth2 && hasHeader, "oauth2", "headers", "OAuth2 sets the Authorization header, so headers cannot have one too"),
		conflict(oauth2 && credentials.HasLogin(creds.URL), "oauth2", "url",
			"OAuth2 sets the Authorization header, so the URL cannot have a user or password"),
		conflict(oauth2 && scheme != nil && scheme.Sets(authorization), "oauth2", "profile",
			"OAuth2 sets the Authorization header, and the endpoint's profile sets it too"),
		conflict(tls && isPlainHTTP(creds.URL), "tls", "url", "a client certificate or a CA needs an https:// URL"),
		conflict(tls && creds.Kafka != nil && creds.Kafka.Plaintext, "tls", "kafka.plaintext", "a client certificate or a CA needs TLS, which plaintext switches off"),
		conflict(e.Ordered && creds.SQS != nil && !creds.SQS.IsFIFO(), "ordered", "sqs.queue_url",
			"a standard SQS queue keeps no order, so an ordered endpoint needs a queue whose name ends in .fifo"),
		conflict(e.Batch.On() && transform.IsForChat(e.Transform, creds.URL), "batch", "transform",
			"a chat service takes one message in a request, so its transform cannot be used with batches"),
	)
}

// isSet reports whether a setting is given, with another value than the one that removes it.
func isSet[T comparable](given *T) bool {
	var zero T
	return given != nil && *given != zero
}
