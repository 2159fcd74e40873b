package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Secret is what an endpoint's requests are signed with.
type Secret struct {
	Secret    string `json:"secret"`
	PullToken string `json:"pull_token,omitempty" doc:"Only for a pull endpoint."`
}

// PullToken opens one pull endpoint's receive and ack routes.
type PullToken struct {
	PullToken string `json:"pull_token"`
}

// RotationRequest is the optional body of a rotation.
type RotationRequest struct {
	Overlap Duration `json:"overlap,omitempty" doc:"How long the old secret signs too, at most 30 days. 24 hours if absent; 0 ends it at once."`
	Secret  *string  `json:"secret,omitempty" doc:"Your own new secret. Made if absent."`
}

// RotatedSecret is the new secret.
type RotatedSecret struct {
	Secret        string     `json:"secret"`
	PublicKey     *string    `json:"public_key" doc:"Null unless the signature is ed25519."`
	OverlapEndsAt *time.Time `json:"overlap_ends_at" doc:"Null if the old secret no longer signs."`
}

type rotateSecretInput struct {
	ByID
	Body *RotationRequest
}

func (s *server) routeSecrets(tag string) {
	route(s, operation(tag, "getSecret", "GET "+endpointPath+"/secret", http.StatusOK, "Reveal the signing secret"), s.getSecret)
	route(s, operation(tag, "rotateSecret", "POST "+endpointPath+"/rotate-secret", http.StatusOK, "Replace the signing secret, with an overlap"), s.rotateSecret)
	route(s, operation(tag, "endOverlap", "POST "+endpointPath+"/end-overlap", http.StatusOK, "Stop signing with the old secret"), onEndpoint(s.Control.Endpoints.EndOverlap))
	route(s, operation(tag, "rotatePullToken", "POST "+endpointPath+"/rotate-pull-token", http.StatusOK, "Replace a pull endpoint's token"),
		byID(s.Control.Endpoints.RotatePullToken, func(token string) PullToken { return PullToken{token} }))
}

func (s *server) getSecret(ctx context.Context, in *ByID) (Secret, error) {
	secrets, err := s.Control.Endpoints.Secrets(ctx, in.Tenant, in.ID)
	return Secret(secrets), err
}

func (s *server) rotateSecret(ctx context.Context, in *rotateSecretInput) (RotatedSecret, error) {
	request := cmp.Or(in.Body, &RotationRequest{})
	overlap, err := request.Overlap.parse("overlap", control.DefaultOverlap)
	if err != nil {
		return RotatedSecret{}, err
	}
	e, secret, err := s.Control.Endpoints.RotateSecret(ctx, in.Tenant, in.ID, control.Rotation{Secret: request.Secret, Overlap: overlap})
	if err != nil {
		return RotatedSecret{}, err
	}
	return RotatedSecret{Secret: secret, PublicKey: orNull(e.PublicKey), OverlapEndsAt: orNull(e.OverlapEnd())}, nil
}
