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
	return all
}

// addGiven adds a field unless it is nil. The digests are stored, so their format must never change.
func addGiven[T any](all map[string]givenSetting, name string, field **T) {
	if *field != nil {
		encoded, _ := json.Marshal(*field) // Texts and finite numbers always encode.
		sum := sha256.Sum256(encoded)
		all[name] = givenSetting{digest: base64.RawStdEncoding.EncodeToString(sum[:9]), drop: func() { *field = nil }}
	}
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
