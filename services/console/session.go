package console

import (
	"context"
	"crypto/subtle"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
)

const (
	cookieName   = "hookferry_console"
	maxFormBytes = 4 << 20
)

// withSession runs a route only for a visitor who has signed in, and has its scope.
func (c *console) withSession(r route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		req := c.newRequest(w, httpRequest)
		cookie, err := httpRequest.Cookie(cookieName)
		if err != nil || req.authenticate(cookie.Value) != nil {
			_ = req.redirect("/sign-in")
			return
		}
		var cancel context.CancelFunc
		req.ctx, cancel = c.Control.BeginRequest(control.WithPrincipal(req.ctx, req.visitor), httpRequest.Method, req.tenant())
		defer cancel()
		if err := req.run(r); err != nil {
			req.fail(err)
		}
	})
}

func (req *request) run(r route) error {
	if !req.visitor.May(r.scope) {
		return control.ForbiddenError("it needs the scope " + r.scope)
	}
	if err := req.readForm(); err != nil {
		return err
	}
	return r.handle(req)
}

func (req *request) readForm() error {
	req.r.Body = http.MaxBytesReader(req.w, req.r.Body, maxFormBytes)
	if err := req.r.ParseForm(); err != nil {
		return &control.FieldError{Cause: "the form cannot be read: " + err.Error()}
	}
	return nil
}

func (req *request) authenticate(key string) error {
	if subtle.ConstantTimeCompare([]byte(key), []byte(req.Key)) == 1 {
		req.visitor = control.Staff("root", "--api-key", []control.Scope{control.ScopeAdmin})
		return nil
	}
	found, err := req.Control.Keys.Find(req.ctx, key)
	if err == nil && found.Tenant == "" {
		req.visitor = control.Staff(found.ID, found.Name, found.Scopes)
	}
	return err
}

func (c *console) routeSignIn(mux *http.ServeMux) {
	mux.HandleFunc("GET "+Prefix+"sign-in", func(w http.ResponseWriter, r *http.Request) {
		req := c.newRequest(w, r)
		_ = req.show("sign_in", req.layout("Sign in", ""))
	})
	mux.HandleFunc("POST "+Prefix+"sign-in", func(w http.ResponseWriter, r *http.Request) {
		req := c.newRequest(w, r)
		if err := req.authenticate(r.PostFormValue("key")); err != nil {
			req.fail(err)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: cookieName, Value: r.PostFormValue("key"), Path: Prefix, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		_ = req.redirect("/")
	})
}
