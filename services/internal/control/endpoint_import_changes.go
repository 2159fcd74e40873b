package control

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// withoutNewBlanks leaves out the empty settings that no earlier import had. When a column is added to a file, its empty cells must not
// remove what partners have set up.
func (s Settings) withoutNewBlanks(digests map[string]string) Settings {
	blank := map[string]bool{
		"transform": !isSet(s.Transform), "ordered": !isSet(s.Ordered), "batch": !isSet(s.Batch), "oauth2": !isSet(s.OAuth2), "tls": !isSet(s.TLS),
	}
	for name, setting := range s.given() {
		if blank[name] && digests[name] == "" {
			setting.drop()
		}
	}
	return s
}

// withSecretsFrom adds the row's unchanged secrets to a change that the stored ones may not follow.
func (s Settings) withSecretsFrom(row Settings, stored credentials.Credentials) Settings {
	movesURL := s.URL != nil && stored.LeavesOrigin(*s.URL)
	tokenURL := orZero(s.OAuth2).TokenURL
	movesTokenURL := tokenURL != nil && isNewServer(stored, *tokenURL)
	addsBroker := slices.ContainsFunc(orZero(orZero(s.Kafka).Brokers), func(broker string) bool {
		return !slices.Contains(orZero(stored.Kafka).Brokers, broker)
	})
	trustsOthers := stored.TrustsNewAuthority(orZero(orZero(s.TLS).CA))
	// Only for its password, so not if the partner has changed the URL since.
	if trustsOthers && hasPassword(stored) && (credentials.Credentials{URL: orZero(row.URL)}).Masked().URL == stored.Masked().URL {
		s.URL = row.URL
	}
	if movesURL || trustsOthers && len(stored.Headers) > 0 && len(orZero(row.Headers)) > 0 {
		s.Headers = row.Headers
	}
	if (movesURL || trustsOthers && stored.OAuth2 != nil) && isSet(row.OAuth2) {
		s.OAuth2 = row.OAuth2
	}
	if trustsOthers && isSet(row.Kafka) {
		s.Kafka = row.Kafka
	}
	if (movesURL || movesTokenURL || addsBroker) && isSet(row.TLS) {
		s.TLS = row.TLS
	}
	return s
}
