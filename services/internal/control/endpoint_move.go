package control

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// checkStoredCredentials refuses a new URL that would send the hidden header values to another server.
func checkStoredCredentials(s Settings, stored credentials.Credentials) error {
	if s.URL == nil {
		return nil
	}
	return invalid("headers", stored.CheckHeadersMove(*s.URL, s.Headers))
}

// checkSecretsStay refuses an edit that would use a hidden secret at a new destination. Whoever made the edit may not know the
// secret, and would get a token, or the use of another's identity. The Restore methods refuse what would reveal a secret itself.
func checkSecretsStay(s Settings, before, after credentials.Credentials) error {
	keepsKey := orZero(after.TLS).ClientKey != "" && !orZero(s.TLS).bringsKey()
	movesURL := after.URL != before.URL && before.LeavesOrigin(after.URL)
	movesTokenURL := after.OAuth2 != nil && isNewServer(before, after.OAuth2.TokenURL)
	return allMistakes(
		invalidIf(movesURL && after.OAuth2 != nil && keeps(orZero(s.OAuth2).ClientSecret), "oauth2.client_secret",
			"tokens for the stored secret are not sent to another scheme, host or port: give it again with the new url, or remove oauth2"),
		invalidIf(keepsKey && (movesURL || movesTokenURL || len(newBrokers(before.Kafka, after.Kafka)) > 0), "tls.client_key",
			"the stored key is not used with another server: give it again with the new address, or remove the certificate"),
		invalidIf(orZero(after.SQS).QueueURL != orZero(before.SQS).QueueURL && keeps(orZero(s.SQS).SecretAccessKey), "sqs.secret_access_key",
			"the stored key is not used for another queue: give it again with the new queue_url"),
		checkAuthority(s, before, after),
	)
}

// checkAuthority refuses a new CA unless the edit gives every secret that the server is sent. Whoever has the authority's key, and is on
// the way to the server, could pose as it and read them. The client's key may stay, because no server learns it.
func checkAuthority(s Settings, before, after credentials.Credentials) error {
	if ca := orZero(after.TLS).CA; ca == orZero(before.TLS).CA || !before.TrustsNewAuthority(ca) {
		return nil
	}
	const cause = "we do not send the stored %s to a server that a new CA vouches for: give %s again with the CA"
	keepsURL := s.URL == nil || before.RestoreURL(*s.URL) != credentials.TrimURL(*s.URL)
	keepsHeader := s.Headers == nil || slices.Contains(slices.Collect(maps.Values(*s.Headers)), credentials.Mask)
	return allMistakes(
		invalidIf(hasPassword(after) && keepsURL, "url", cause, "password", "it"),
		invalidIf(len(after.Headers) > 0 && keepsHeader, "headers", cause, "values", "each"),
		invalidIf(after.OAuth2 != nil && keeps(orZero(s.OAuth2).ClientSecret), "oauth2.client_secret", cause, "secret", "it"),
		invalidIf(orZero(after.Kafka).Password != "" && keeps(orZero(s.Kafka).Password), "kafka.password", cause, "password", "it"),
	)
}

// keeps reports whether an edit leaves a stored secret as it is.
func keeps(given *string) bool { return given == nil || strings.TrimSpace(*given) == credentials.Mask }

func hasPassword(c credentials.Credentials) bool { return c.Masked().URL != c.URL }

// isNewServer reports whether a URL leads to neither the endpoint's server nor its token server.
func isNewServer(stored credentials.Credentials, url string) bool {
	return stored.LeavesOrigin(url) && credentials.Credentials{URL: orZero(stored.OAuth2).TokenURL}.LeavesOrigin(url)
}

// checkMayMove keeps an endpoint whose kind is no longer offered where it is. Otherwise moving it would be a way to get a new one.
func (es *Endpoints) checkMayMove(e *endpoint.Endpoint, field string, hasAddress bool) error {
	return invalidIf(hasAddress && !es.offers(e.Tenant, e.Kind), field, "cannot change, because endpoints of kind %s are no longer offered", e.Kind)
}
