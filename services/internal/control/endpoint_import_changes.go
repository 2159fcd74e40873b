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
	if movesURL {
		s.Headers = row.Headers
	}
	if movesURL && isSet(row.OAuth2) {
		s.OAuth2 = row.OAuth2
	}
	if ca := orZero(s.TLS).CA; isSet(ca) && isSet(row.Kafka) {
		s.Kafka = row.Kafka
	}
	if (movesURL || movesTokenURL || addsBroker) && isSet(row.TLS) {
		s.TLS = row.TLS
	}
	return s
}
