package console

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	// maxSignInBytes is small, because anyone can post this form.
	maxSignInBytes = 16 << 10
	// maxReturnPath leaves room in a cookie.
	maxReturnPath = 2000
	signInTimeout = 10 * time.Second
)

var signInNotices = notices{"signed-out": "You have signed out."}

func (c *console) routeSignIn(mux *http.ServeMux) {
	mux.Handle("GET "+base+"/sign-in", c.public(showSignIn))
	mux.Handle("POST "+base+"/sign-in", c.public(signInWithKey))
	mux.Handle("POST "+base+"/sign-out", c.public(signOut))
	if c.IdentityProvider != nil {
		mux.Handle("GET "+ssoStart, c.public(beginSingleSignOn))
		mux.Handle("GET "+ssoCallback, c.public(finishSingleSignOn))
	}
}

type signInPage struct {
	Layout
	Next string
	// SingleSignOn is empty without an identity provider.
	SingleSignOn string
	Mistakes     web.Mistakes
	Failure      *web.Failure
}

func (req *request) signInPage(next string) signInPage {
	page := signInPage{Layout: req.layoutAfter(signInNotices, "Sign in", ""), Next: returnPath(next), Mistakes: web.Mistakes{}}
	if req.IdentityProvider != nil {
		// The provider returns to the console's own URL, so the cookie must be set there, whatever host the visitor came by.
		page.SingleSignOn = withNext(req.URL+ssoStart, next)
	}
	return page
}

// showSignIn must not redirect, even with a session, because a browser would take a link's token along.
func showSignIn(req *request) error { return req.show("sign_in", req.signInPage(req.query("next"))) }

func signInWithKey(req *request) error {
	if err := req.readForm(maxSignInBytes); err != nil {
		return err
	}
	key := strings.TrimSpace(req.form("key"))
	if _, token, isLink := strings.Cut(key, "/sign-in#token="); isLink {
		key = token // Without script, the visitor pastes the link.
	}
	ctx, cancel := context.WithTimeout(req.ctx, signInTimeout)
	defer cancel()
	session, err := req.Control.Sessions.SignInWithKey(ctx, key)
	if err == nil {
		return req.enter(session, req.form("next"))
	}
	page := req.signInPage(req.form("next"))
	if !page.Mistakes.Take(err) && !page.takeRefusal(err) {
		return req.databaseDown(err)
	}
	req.Log.Warn("a sign-in to the console was refused", "reason", err)
	return req.render(http.StatusUnauthorized, "sign_in", page)
}

// enter gives the browser its session, and sends it on to the page that it asked for.
func (req *request) enter(session control.Session, next string) error {
	req.setCookie(sessionCookie, session.Token, Prefix, int(time.Until(session.ExpiresAt).Seconds())+1)
	return req.redirect(strings.TrimPrefix(returnPath(next), base))
}

// signOut takes the token from the browser even if the database is down.
func signOut(req *request) error {
	ctx, cancel := req.Control.BeginRequest(req.ctx, req.r.Method, "")
	defer cancel()
	ctx, stop := context.WithTimeout(ctx, signInTimeout)
	defer stop()
	if err := req.Control.Sessions.SignOut(ctx, req.cookie(sessionCookie)); err != nil {
		req.Log.Error("cannot delete a console session, so it lasts until it expires", "error", err)
	}
	req.setCookie(sessionCookie, "", Prefix, -1)
	return req.redirect("/sign-in?done=signed-out")
}

// returnPath is next if that is a page of the console, and else the first page.
func returnPath(next string) string {
	page, err := url.Parse(next)
	switch {
	case err != nil, len(next) > maxReturnPath, !strings.HasPrefix(next, Prefix), strings.Contains(page.Path, `\`),
		path.Clean(page.Path) != strings.TrimSuffix(page.Path, "/"), page.Path == base+"/sign-in", strings.HasPrefix(page.Path, ssoPrefix):
		return Prefix
	}
	return page.RequestURI()
}

func withNext(address, next string) string {
	if next = returnPath(next); next != Prefix {
		address += "?next=" + url.QueryEscape(next)
	}
	return address
}
