package console

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

var keyRoutes = []route{
	{"GET /keys", control.ScopeAdmin, listKeys},
	{"GET /keys/new", control.ScopeAdmin, newKey},
	{"POST /keys/new", control.ScopeAdmin, createKey},
	{"GET /keys/{id}/revoke", control.ScopeAdmin, confirmRevocation},
	{"POST /keys/{id}/revoke", control.ScopeAdmin, revokeKey},
}

var keyNotices = notices{"revoked": "The key was revoked."}

type keyView struct {
	controldb.APIKey
	CreatedAt time.Time
	// Own is set for the key that the visitor signed in with.
	Own bool
}

func (req *request) keyView(key controldb.APIKey) keyView {
	createdAt, _ := ids.Key.Time(key.ID)
	return keyView{key, createdAt, key.ID == req.visitor.ID}
}

type keysPage struct {
	Layout
	Keys  []keyView
	Pager web.Pager
}

func listKeys(req *request) error {
	list, err := req.Control.Keys.List(req.ctx, req.page())
	if err != nil {
		return err
	}
	page := keysPage{Layout: req.layoutAfter(keyNotices, "API keys", "keys"), Pager: req.pager(list.Next)}
	for _, key := range list.Items {
		page.Keys = append(page.Keys, req.keyView(key))
	}
	return req.show("keys", page)
}

var scopeChoices = []web.Choice{
	{Value: control.ScopeRead, Label: "Sees endpoints, deliveries and payloads, but no secret. Changes nothing."},
	{Value: control.ScopeSupport, Label: "Reads, and can test, replay, recover, enable, pause, resume and make read-only portal links."},
	{Value: control.ScopeAdmin, Label: "Can do everything, including reading secrets and making keys."},
	{Value: control.ScopePublish, Label: "Publishes events. With only this scope, a key cannot sign in here."},
}

type keyFormPage struct {
	Layout
	Key      controldb.APIKey
	Scopes   []web.Choice
	Mistakes web.Mistakes
}

func (req *request) keyForm(key controldb.APIKey) keyFormPage {
	page := keyFormPage{Layout: req.layout("New API key", "keys"), Key: key, Scopes: slices.Clone(scopeChoices), Mistakes: web.Mistakes{}}
	for i, choice := range page.Scopes {
		page.Scopes[i].Chosen = slices.Contains(key.Scopes, choice.Value)
	}
	return page
}

func newKey(req *request) error { return req.show("key_form", req.keyForm(controldb.APIKey{})) }

type keyPage struct {
	Layout
	Key keyView
	// Text is set only just after the key was made.
	Text string
}

// createKey does not redirect, because the key's text is stored nowhere.
func createKey(req *request) error {
	wanted := controldb.APIKey{Name: strings.TrimSpace(req.form("name")), Scopes: req.r.PostForm["scopes"], Tenant: strings.TrimSpace(req.form("tenant"))}
	key, text, err := req.Control.Keys.Create(req.ctx, wanted)
	if err == nil {
		return req.show("key_created", keyPage{req.layout("New API key", "keys"), req.keyView(key), text})
	}
	if page := req.keyForm(wanted); page.Mistakes.Take(err) {
		return req.render(http.StatusUnprocessableEntity, "key_form", page)
	}
	return err
}

func confirmRevocation(req *request) error {
	key, err := req.Control.Keys.Get(req.ctx, req.id())
	if err != nil {
		return err
	}
	return req.show("key_revoke", keyPage{Layout: req.layout("Revoke "+key.Name, "keys"), Key: req.keyView(key)})
}

func revokeKey(req *request) error {
	if err := req.Control.Keys.Revoke(req.ctx, req.id()); err != nil {
		return err
	}
	return req.redirect("/keys?done=revoked")
}
