package control

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// DefaultOverlap is how long a replaced secret goes on signing, unless another time is asked for.
	DefaultOverlap = 24 * time.Hour
	maxOverlap     = 30 * 24 * time.Hour

	errPrivateKey = ConflictError("this endpoint's requests are verified with its public key; the private key stays with the sender")
)

// Secret reveals an endpoint's signing secret.
func (es *Endpoints) Secret(ctx context.Context, tenant, id string) (string, error) {
	secrets, err := es.Secrets(ctx, tenant, id)
	return secrets.Secret, err
}

// Secrets are what a receiver needs. Only a pull endpoint has a PullToken.
type Secrets struct{ Secret, PullToken string }

// Secrets is Secret with the pull token.
func (es *Endpoints) Secrets(ctx context.Context, tenant, id string) (Secrets, error) {
	creds, err := es.reveal(ctx, "endpoint.read_secret", tenant, id, func(e *endpoint.Endpoint) error {
		if isPartner(ctx) && !e.ProfileIn(es.profiles).SharesSecret() {
			return errPrivateKey
		}
		return nil
	})
	return Secrets{Secret: creds.Secret, PullToken: creds.PullToken}, err
}

// reveal decrypts an endpoint's credentials if check allows it, and records the action.
func (es *Endpoints) reveal(
	ctx context.Context, action, tenant, id string, check func(*endpoint.Endpoint) error,
) (none credentials.Credentials, _ error) {
	e, err := es.load(ctx, tenant, id)
	if err != nil {
		return none, err
	}
	if err := check(e); err != nil {
		return none, err
	}
	creds, err := es.open(e)
	if err != nil {
		return none, err
	}
	// Written first, so that no secret is read without a trace.
	if err := es.auditStore.Add(ctx, auditEntry(ctx, action, tenant, id)); err != nil {
		return none, err
	}
	return creds, nil
}

// Rotation asks for a new secret.
type Rotation struct {
	// Secret is generated if it is nil.
	Secret  *string
	Overlap time.Duration
}

// RotateSecret returns the endpoint and its new secret.
func (es *Endpoints) RotateSecret(ctx context.Context, tenant, id string, rotation Rotation) (e *Endpoint, secret string, err error) {
	if rotation.Overlap < 0 || rotation.Overlap > maxOverlap {
		return nil, "", invalidf("overlap", "must be from 0 to 30 days")
	}
	entry := auditEntry(ctx, "endpoint.rotate_secret", tenant, id)
	e, err = es.changeCredentials(ctx, entry, func(e *endpoint.Endpoint, creds *credentials.Credentials) error {
		rules := e.ProfileIn(es.profiles)
		if secret = credentials.NewSecretFor(rules); rotation.Secret != nil {
			secret = *rotation.Secret
		}
		if err := credentials.CheckSecret(secret, rules); err != nil {
			return invalid("secret", err)
		}
		if secret == creds.Secret {
			return nil // The request is a repeat.
		}
		if err := creds.Rotate(secret, time.Now().UTC().Truncate(time.Millisecond), rotation.Overlap); err != nil {
			return ConflictError(err.Error())
		}
		return nil
	})
	return e, secret, err
}

// EndOverlap leaves the present secret as the only one that signs.
func (es *Endpoints) EndOverlap(ctx context.Context, tenant, id string) (*Endpoint, error) {
	entry := auditEntry(ctx, "endpoint.end_overlap", tenant, id)
	return es.changeCredentials(ctx, entry, func(_ *endpoint.Endpoint, creds *credentials.Credentials) error {
		creds.Former = nil
		return nil
	})
}

// changeCredentials is changeAndView for an edit that also needs the decrypted credentials.
func (es *Endpoints) changeCredentials(
	ctx context.Context, entry controldb.AuditEntry, edit func(*endpoint.Endpoint, *credentials.Credentials) error,
) (*Endpoint, error) {
	return es.changeAndView(ctx, entry, func(e *endpoint.Endpoint) error { return es.editCredentials(e, edit) })
}

func (es *Endpoints) editCredentials(e *endpoint.Endpoint, edit func(*endpoint.Endpoint, *credentials.Credentials) error) error {
	creds, err := es.open(e)
	if err != nil {
		return err
	}
	before := creds
	if err := edit(e, &creds); err != nil {
		return err
	}
	creds.KeepURLsOf(before)
	e.Credentials, err = es.vault.Seal(e.ID, creds)
	return err
}
