package control

import (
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
	keeps := func(given *string) bool { return given == nil || strings.TrimSpace(*given) == credentials.Mask }
	keepsKey := orZero(after.TLS).ClientKey != "" && !orZero(s.TLS).bringsKey()
	movesURL := after.URL != before.URL && before.LeavesOrigin(after.URL)
	movesTokenURL := after.OAuth2 != nil && isNewServer(before, after.OAuth2.TokenURL)
	trustsOthers := orZero(after.TLS).CA != "" && orZero(after.TLS).CA != orZero(before.TLS).CA
	return allMistakes(
		invalidIf(movesURL && after.OAuth2 != nil && keeps(orZero(s.OAuth2).ClientSecret), "oauth2.client_secret",
			"tokens for the stored secret are not sent to another scheme, host or port: give it again with the new url, or remove oauth2"),
		invalidIf(keepsKey && (movesURL || movesTokenURL || len(newBrokers(before.Kafka, after.Kafka)) > 0), "tls.client_key",
			"the stored key is not used with another server: give it again with the new address, or remove the certificate"),
		invalidIf(orZero(after.SQS).QueueURL != orZero(before.SQS).QueueURL && keeps(orZero(s.SQS).SecretAccessKey), "sqs.secret_access_key",
			"the stored key is not used for another queue: give it again with the new queue_url"),
		invalidIf(trustsOthers && orZero(after.Kafka).Password != "" && keeps(orZero(s.Kafka).Password), "kafka.password",
			"the stored one is not sent to brokers that another authority vouches for: give it again with the new tls.ca"),
	)
}

// isNewServer reports whether a URL leads to neither the endpoint's server nor its token server.
func isNewServer(stored credentials.Credentials, url string) bool {
	return stored.LeavesOrigin(url) && credentials.Credentials{URL: orZero(stored.OAuth2).TokenURL}.LeavesOrigin(url)
}

// checkMayMove keeps an endpoint whose kind is no longer offered where it is. Otherwise moving it would be a way to get a new one.
func (es *Endpoints) checkMayMove(e *endpoint.Endpoint, field string, hasAddress bool) error {
	return invalidIf(hasAddress && !es.offers(e.Tenant, e.Kind), field, "cannot change, because endpoints of kind %s are no longer offered", e.Kind)
}
