package control

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

const errNoPullToken = ConflictError("only a pull endpoint has a pull token")

// PullToken reveals a pull endpoint's token. A partner may read it even where the signing key is private.
func (es *Endpoints) PullToken(ctx context.Context, tenant, id string) (string, error) {
	creds, err := es.reveal(ctx, "endpoint.read_pull_token", tenant, id, checkHasPullToken)
	return creds.PullToken, err
}

// RotatePullToken returns a new token, which replaces the old one without an overlap.
func (es *Endpoints) RotatePullToken(ctx context.Context, tenant, id string) (string, error) {
	token := credentials.NewPullToken()
	entry := auditEntry(ctx, "endpoint.rotate_pull_token", tenant, id)
	_, err := es.change(ctx, entry, func(e *endpoint.Endpoint) error {
		return es.editCredentials(e, func(e *endpoint.Endpoint, creds *credentials.Credentials) error {
			creds.PullToken = token
			return checkHasPullToken(e)
		})
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

func checkHasPullToken(e *endpoint.Endpoint) error {
	if e.Kind != endpoint.Pull {
		return errNoPullToken
	}
	return nil
}
