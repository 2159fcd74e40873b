package control

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
)

// givenSetting is a field of Settings that is not nil.
type givenSetting struct {
	digest string
	drop   func()
}

// given returns the settings that are not nil, by their names in the API.
func (s *Settings) given() map[string]givenSetting {
	all := map[string]givenSetting{}
	addGiven(all, "url", &s.URL)
	addGiven(all, "event_types", &s.EventTypes)
	addGiven(all, "profile", &s.Profile)
	addGiven(all, "description", &s.Description)
	addGiven(all, "headers", &s.Headers)
	addGiven(all, "secret", &s.Secret)
	addGiven(all, "max_concurrency", &s.MaxConcurrency)
	addGiven(all, "rate_limit", &s.RateLimit)
	addGiven(all, "external_id", &s.ExternalID)
	addGiven(all, "filter", &s.Filter)
	addGiven(all, "contact_email", &s.ContactEmail)
	addGiven(all, "payload_version", &s.PayloadVersion)
	addGiven(all, "transform", &s.Transform)
	addGiven(all, "kind", &s.Kind)
	addGiven(all, "ordered", &s.Ordered)
	addGiven(all, "batch", &s.Batch)
	addGiven(all, "oauth2", &s.OAuth2)
	addGiven(all, "tls", &s.TLS)
	addGiven(all, "sqs", &s.SQS)
	addGiven(all, "kafka", &s.Kafka)
	return all
}

// addGiven adds a field unless it is nil. The digests are stored, so their format must never change, nor the names
// and the order of the fields of a struct such as OAuth2Settings.
func addGiven[T any](all map[string]givenSetting, name string, field **T) {
	if *field != nil {
		all[name] = givenSetting{digest: digestOf(*field), drop: func() { *field = nil }}
	}
}

func digestOf[T any](value T) string {
	encoded, _ := json.Marshal(value) // Texts and finite numbers always encode.
	sum := sha256.Sum256(encoded)
	return base64.RawStdEncoding.EncodeToString(sum[:9])
}

func (s Settings) names() []string { return slices.Sorted(maps.Keys(s.given())) }

func (s Settings) digests() map[string]string {
	digests := map[string]string{}
	for name, setting := range s.given() {
		digests[name] = setting.digest
	}
	return digests
}

// changedFrom leaves out the settings that have the same digests as before.
func (s Settings) changedFrom(digests map[string]string) Settings {
	for name, setting := range s.given() {
		if digests[name] == setting.digest {
			setting.drop()
		}
	}
	return s
}
