package control

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
)

const (
	maxDescription = 1000
	// MaxConcurrency is the most that an endpoint can ask for.
	MaxConcurrency             = 1000
	minRateLimit, maxRateLimit = 0.1, 100_000
)

// Settings is what can be set on an endpoint. A nil field keeps its value.
type Settings struct {
	URL         *string
	EventTypes  *[]string
	Profile     *string
	Description *string
	Headers     *map[string]string
	Secret      *string
	// MaxConcurrency of 0 returns to the operator's default.
	MaxConcurrency *int
	// RateLimit of 0 means none.
	RateLimit *float64
	// An empty ExternalID, Filter, Transform or ContactEmail removes it.
	ExternalID, Filter, Transform, ContactEmail *string
	// An empty PayloadVersion keeps the one that the endpoint has.
	PayloadVersion *string
	// Kind is http if a new endpoint has none. It cannot change.
	Kind    *string
	Ordered *bool
	// These change field by field. One that has no field at all removes the setting.
	Batch  *BatchSettings
	OAuth2 *OAuth2Settings
	TLS    *TLSSettings
	SQS    *SQSSettings
	Kafka  *KafkaSettings

	// found is set by lookUp.
	found lookups
}

// apply validates the settings and copies them into e and creds.
func (es *Endpoints) apply(ctx context.Context, s Settings, e *endpoint.Endpoint, creds *credentials.Credentials) error {
	if err := cmp.Or(ifGiven(s.Kind, func(name string) error { return checkSameKind(e, name) }), checkFitsKind(s, e.Kind)); err != nil {
		return err
	}
	if e.Kind != endpoint.HTTP {
		s.URL = nil // It can only be empty.
	}
	stored := *creds
	err := allMistakes(
		checkStoredCredentials(s, stored),
		ifGiven(s.URL, func(url string) error { return es.setURL(e, creds, url, s.found) }),
		ifGiven(s.SQS, func(given SQSSettings) error { return es.setSQS(e, creds, given, s.found) }),
		ifGiven(s.Kafka, func(given KafkaSettings) error { return es.setKafka(e, creds, given, s.found) }),
		ifGiven(s.OAuth2, func(given OAuth2Settings) error { return es.setOAuth2(creds, given, s.found) }),
		ifGiven(s.TLS, func(given TLSSettings) error { return setTLS(creds, given) }),
		ifGiven(s.Ordered, func(ordered bool) error { return setOrdered(e, ordered, s.found) }),
		ifGiven(s.Batch, func(given BatchSettings) error { return setBatch(e, given) }),
		ifGiven(s.Profile, func(name string) error { return es.setProfile(ctx, e, name) }),
		ifGiven(s.Headers, func(headers map[string]string) error { return es.setHeaders(e, creds, headers) }),
		ifGiven(s.Description, func(text string) error { return setDescription(e, text) }),
		ifGiven(s.MaxConcurrency, func(limit int) error { return setConcurrency(e, limit) }),
		ifGiven(s.RateLimit, func(limit float64) error { return setRateLimit(e, limit) }),
		ifGiven(s.ExternalID, func(id string) error {
			e.ExternalID = id
			return invalid("external_id", endpoint.CheckExternalID(id))
		}),
		ifGiven(s.Filter, func(expression string) error { return setFilter(e, expression) }),
		ifGiven(s.Transform, func(expression string) error { return setTransform(e, expression) }),
		ifGiven(s.PayloadVersion, func(name string) error { return es.setPayloadVersion(e, name) }),
		ifGiven(s.ContactEmail, func(address string) error {
			e.ContactEmail = strings.TrimSpace(address)
			return invalid("contact_email", endpoint.CheckContactEmail(e.ContactEmail))
		}),
		ifGiven(s.EventTypes, func(patterns []string) error {
			e.EventTypes = patterns
			return invalid("event_types", e.EventTypes.Check())
		}),
	)
	if err != nil {
		return err
	}
	if err := allMistakes(es.checkCombination(s, e, *creds), checkSecretsStay(s, stored, *creds)); err != nil {
		return err
	}
	if e.Kind == endpoint.Pull && creds.PullToken == "" {
		creds.PullToken = credentials.NewPullToken()
	}
	return es.setSecret(s, e, creds)
}

func (es *Endpoints) setSecret(s Settings, e *endpoint.Endpoint, creds *credentials.Credentials) error {
	rules := e.ProfileIn(es.profiles)
	switch {
	case s.Secret != nil && *s.Secret != creds.Secret:
		creds.Secret, creds.Former = *s.Secret, nil
	case s.Secret == nil && creds.Secret == "":
		creds.Secret = credentials.NewSecretFor(rules)
	case s.Secret == nil && s.Profile == nil:
		return nil
	}
	return invalid("secret", credentials.CheckSecret(creds.Secret, rules))
}

func ifGiven[T any](given *T, set func(T) error) error {
	if given == nil {
		return nil
	}
	return set(*given)
}

// take copies a field that is given.
func take[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func (es *Endpoints) setHeaders(e *endpoint.Endpoint, creds *credentials.Credentials, headers map[string]string) error {
	var prefixes []string
	for _, p := range es.profiles.All() {
		prefixes = append(prefixes, p.HeaderPrefix)
	}
	restored, err := creds.RestoreHeaders(headers)
	if err = cmp.Or(credentials.CheckMasksInHeaders(headers), err); err == nil {
		creds.Headers, err = credentials.CleanHeaders(restored, prefixes)
	}
	if scheme := e.ProfileIn(es.profiles).CustomSignature; err == nil && scheme != nil {
		for name := range creds.Headers {
			if scheme.Sets(name) {
				return invalidf("headers", "header %q cannot be set: the endpoint's profile sets it", name)
			}
		}
	}
	return invalid("headers", err)
}

func (es *Endpoints) setProfile(ctx context.Context, e *endpoint.Endpoint, name string) error {
	if isPartner(ctx) {
		return invalidf("profile", "only the sender of these webhooks can change it")
	}
	if _, known := es.profiles.Lookup(name); !known && name != e.Profile {
		return invalidf("profile", "%.64q is not a profile; choose one of %s", name, strings.Join(es.profiles.Names(), ", "))
	}
	e.Profile = name
	return nil
}

func setDescription(e *endpoint.Endpoint, text string) error {
	e.Description = text
	return checkText("description", text, maxDescription)
}

// cleanExpression undoes the CRLF with which a browser ends a form's lines. Leading space is kept, because error positions count it.
func cleanExpression(expression string) string {
	return strings.TrimRightFunc(strings.ReplaceAll(expression, "\r\n", "\n"), unicode.IsSpace)
}

func setFilter(e *endpoint.Endpoint, expression string) error {
	if e.Filter = cleanExpression(expression); e.Filter == "" {
		return nil
	}
	err := filter.Check(e.Filter)
	return invalid("filter", err)
}

func setTransform(e *endpoint.Endpoint, expression string) error {
	if e.Transform = cleanExpression(expression); e.Transform == "" {
		return nil
	}
	return invalid("transform", transform.Check(e.Transform))
}

func (es *Endpoints) setPayloadVersion(e *endpoint.Endpoint, name string) error {
	if name == "" || name == e.PayloadVersion {
		return nil
	}
	if e.Tenant == notice.Tenant {
		return invalidf("payload_version", "notices have no versions")
	}
	_, err := es.payloadVersions.Resolve(name)
	e.PayloadVersion = name
	return invalid("payload_version", err)
}

func setConcurrency(e *endpoint.Endpoint, limit int) error {
	if limit < 0 || limit > MaxConcurrency {
		return invalidf("max_concurrency", "must be from 1 to %d, or 0 for the default", MaxConcurrency)
	}
	e.MaxConcurrency = limit
	return nil
}

func setRateLimit(e *endpoint.Endpoint, limit float64) error {
	if inRange := limit >= minRateLimit && limit <= maxRateLimit; !inRange && limit != 0 {
		return invalidf("rate_limit", "must be from %g to %d requests a second, or 0 for none", minRateLimit, maxRateLimit)
	}
	e.RateLimit = limit
	return nil
}
