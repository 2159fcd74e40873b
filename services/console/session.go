package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	sessionCookie = "hookferry_console"
	maxFormBytes  = 4 << 20
)

// withSession runs a route only for a visitor who has signed in, and has its scope.
func (c *console) withSession(r route) http.Handler {
	return c.public(func(req *request) (err error) {
		if req.visitor, err = c.Control.Sessions.Find(req.ctx, req.cookie(sessionCookie)); errors.Is(err, control.ErrNoSession) {
			return req.askToSignIn()
		} else if err != nil {
			return req.databaseDown(err)
		}
		var cancel context.CancelFunc
		req.ctx, cancel = c.Control.BeginRequest(control.WithPrincipal(req.ctx, req.visitor), req.r.Method, req.tenant())
		defer cancel()
		if scope := cmp.Or(r.scope, control.ScopeAdmin); !req.visitor.May(scope) {
			return control.ForbiddenError("it needs the scope " + scope + ", and you are signed in with " + req.layout("", "").Scope())
		}
		if err := req.readForm(maxFormBytes); err != nil {
			return err
		}
		return r.handle(req)
	})
}

// public runs handle for any visitor.
func (c *console) public(handle func(*request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := c.newRequest(w, r)
		if err := handle(req); err != nil {
			req.fail(err)
		}
	})
}

// askToSignIn leads back to the page afterwards. A post is not repeated, so its visitor is told that nothing was done.
func (req *request) askToSignIn() error {
	if req.r.Method == http.MethodGet || req.r.Method == http.MethodHead {
		return req.redirect(withNext("/sign-in", req.r.URL.RequestURI()))
	}
	f := web.NewFailure(http.StatusUnauthorized, "Your session has ended", "Nothing was done. Sign in, and try again.")
	f.Action = web.Link{Text: "Sign in", Href: base + "/sign-in"}
	if from, err := url.Parse(req.r.Referer()); err == nil {
		f.Action.Href = withNext(f.Action.Href, from.RequestURI())
	}
	req.showFailure(f)
	return nil
}

func (req *request) databaseDown(err error) error {
	req.Log.Error("cannot read or store a console session", "error", err)
	f := web.NewFailure(http.StatusServiceUnavailable, "The database does not answer",
		"Nobody can sign in without it. The api service's log has the cause, and hookferry doctor checks the connection.")
	f.Action = web.Link{Text: "Try again", Href: Prefix}
	if req.r.Method == http.MethodGet && req.r.URL.Path != ssoCallback {
		f.Action.Href = returnPath(req.r.URL.RequestURI())
	}
	req.showFailure(f)
	return nil
}

func (req *request) readForm(limit int64) error {
	req.r.Body = http.MaxBytesReader(req.w, req.r.Body, limit)
	if err := req.r.ParseForm(); err != nil {
		return &control.FieldError{Cause: "the form cannot be read: " + err.Error()}
	}
	return nil
}

func (req *request) cookie(name string) string {
	if cookie, err := req.r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// setCookie deletes the cookie if maxAge is negative.
func (req *request) setCookie(name, value, path string, maxAge int) {
	// Lax lets a link in an alert or a chat open a page.
	http.SetCookie(req.w, &http.Cookie{Name: name, Value: value, Path: path, MaxAge: maxAge, HttpOnly: true, Secure: req.overTLS(), SameSite: http.SameSiteLaxMode})
}

// overTLS reports whether a proxy has added TLS. A post's Origin tells, unless the proxy's referrer policy has made it "null".
func (req *request) overTLS() bool {
	origin := req.r.Header.Get("Origin")
	if origin == "" || origin == "null" {
		origin = req.URL
	}
	return strings.HasPrefix(origin, "https:")
}
