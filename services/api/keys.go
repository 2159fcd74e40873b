package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const keysPath = "/v1/keys"

// NewKey is the body of a create.
type NewKey struct {
	Name   string   `json:"name" minLength:"1" doc:"The audit trail shows it."`
	Scopes []string `json:"scopes" enum:"admin,support,read,publish" minItems:"1" uniqueItems:"true" nullable:"false"`
	Tenant *string  `json:"tenant,omitempty" minLength:"1" doc:"The one tenant that the key is for. All if absent."`
}

// Key is an API key, without its text.
type Key struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Scopes    []string  `json:"scopes" nullable:"false"`
	Tenant    *string   `json:"tenant"`
	CreatedAt time.Time `json:"created_at"`
}

// CreatedKey is the response to a create. No other response includes the key's text.
type CreatedKey struct {
	Key
	Text string `json:"key"`
}

type createKeyInput struct{ Body NewKey }

func (s *server) routeKeys() {
	const tag = "Keys"
	route(s, operation(tag, "createKey", "POST "+keysPath, http.StatusCreated, "Make an API key"), s.createKey)
	route(s, operation(tag, "listKeys", "GET "+keysPath, http.StatusOK, "List the API keys"),
		func(ctx context.Context, in *Paging) (List[Key], error) {
			page, err := s.Control.Keys.List(ctx, in.page())
			return listOf(page, keyOf), err
		})
	routeEmpty(s, operation(tag, "revokeKey", "DELETE "+keysPath+"/{id}", http.StatusNoContent, "Revoke an API key"),
		func(ctx context.Context, in *idInput) error {
			return s.keys.clearIfRevoked(s.Control.Keys.Revoke(ctx, in.ID))
		})
}

func (s *server) createKey(ctx context.Context, in *createKeyInput) (CreatedKey, error) {
	wanted := controldb.APIKey{Name: in.Body.Name, Scopes: in.Body.Scopes}
	if in.Body.Tenant != nil {
		wanted.Tenant = *in.Body.Tenant
	}
	key, text, err := s.Control.Keys.Create(ctx, wanted)
	return CreatedKey{Key: keyOf(key), Text: text}, err
}

func keyOf(key controldb.APIKey) Key {
	createdAt, _ := ids.Key.Time(key.ID)
	return Key{ID: key.ID, Name: key.Name, Scopes: key.Scopes, Tenant: orNull(key.Tenant), CreatedAt: createdAt}
}
