package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// CredentialsError says why an endpoint's credentials cannot be decrypted. It is empty if they can.
type CredentialsError string

// The causes, as the API shows them.
const (
	// Damaged credentials can only be restored from a backup, or replaced.
	Damaged CredentialsError = "damaged"
	// UnknownKey means that this replica lacks their encryption key. They are intact, so nothing may replace them.
	UnknownKey CredentialsError = "unknown_key"
)

const (
	errDamaged = ConflictError("the endpoint's stored URL, headers and secret are damaged; repair it by replacing all three at once. " +
		"A pull endpoint needs only secret, and a queue or topic needs secret with sqs or kafka")
	errNotDamaged = ConflictError("the endpoint needs no repair any more, so nothing was replaced; look at it again first")
	errUnknownKey = UnavailableError("the endpoint is stored under an encryption key that this replica lacks; add that to --other-encryption-keys")
)

// open decrypts an endpoint's credentials, for an operation that cannot do without them. Its error says what to do.
func (es *Endpoints) open(e *endpoint.Endpoint) (credentials.Credentials, error) {
	creds, err := es.vault.Open(e.ID, e.Credentials)
	switch {
	case err == nil:
		return creds, nil
	case es.vault.CheckKeyID(e.Credentials.KeyID) != nil:
		return credentials.Credentials{}, errors.Join(errUnknownKey, err)
	}
	return credentials.Credentials{}, errors.Join(errDamaged, err)
}

// credentialsErrorIn returns the cause that an error from open reports. It is empty for any other error.
func credentialsErrorIn(err error) CredentialsError {
	switch {
	case errors.Is(err, errDamaged):
		return Damaged
	case errors.Is(err, errUnknownKey):
		return UnknownKey
	}
	return ""
}

// Damaged reports whether the endpoint needs a repair.
func (e *Endpoint) Damaged() bool { return e.CredentialsError == Damaged }

// updateUnreadable is Update for an endpoint that open has refused. The stored credentials may yet be recovered, so they stay as they
// are unless all of them are given.
func (es *Endpoints) updateUnreadable(ctx context.Context, e *endpoint.Endpoint, s Settings, refusal error) error {
	// These are in an endpoint that is sent back as it was read.
	if s.URL != nil && *s.URL == "" && (s.Headers == nil || len(*s.Headers) == 0) {
		s.URL, s.Headers = nil, nil
	}
	if s.Profile != nil && *s.Profile == e.Profile {
		s.Profile = nil
	}
	hasCredentials := s.URL != nil || s.Headers != nil || s.Secret != nil || s.OAuth2 != nil || s.TLS != nil || s.SQS != nil || s.Kafka != nil
	hasAll := s.Secret != nil && checkHasDestination(s, e.Kind) == nil && (e.Kind != endpoint.HTTP || s.Headers != nil)
	switch {
	// A new profile must be checked against the secret.
	case !hasCredentials && s.Profile == nil:
		return es.apply(ctx, s, e, new(credentials.Credentials))
	case hasAll && errors.Is(refusal, errDamaged):
		return es.replaceCredentials(ctx, e, s)
	}
	return refusal
}

// Repair gives a damaged endpoint the credentials in s, and a generated secret and pull token. It also pauses the endpoint, or the
// deliveries that have waited would go out before the receiver has that secret.
func (es *Endpoints) Repair(ctx context.Context, tenant, id string, s Settings) error {
	es.lookUp(ctx, &s)
	entry := auditEntry(ctx, "endpoint.update", tenant, id)
	entry.Fields = append(s.names(), "secret", "status")
	slices.Sort(entry.Fields)
	_, err := es.change(ctx, entry, func(e *endpoint.Endpoint) error {
		if _, err := es.open(e); err == nil {
			return errNotDamaged
		} else if !errors.Is(err, errDamaged) {
			return err
		}
		if !e.Paused() {
			e.PausedAt = time.Now().UTC().Truncate(time.Millisecond)
		}
		return es.replaceCredentials(ctx, e, s)
	})
	return err
}

func (es *Endpoints) replaceCredentials(ctx context.Context, e *endpoint.Endpoint, s Settings) (err error) {
	if err := checkHasDestination(s, e.Kind); err != nil {
		return err
	}
	var creds credentials.Credentials
	if e.ExternalID != "" {
		creds.Imported = map[string]string{importNotesLost: "true"}
	}
	if err := es.apply(ctx, s, e, &creds); err != nil {
		return err
	}
	e.Credentials, err = es.vault.Seal(e.ID, creds)
	return err
}
