package console

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/platform/sso"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	ssoPrefix   = Prefix + "oidc/"
	ssoStart    = ssoPrefix + "start"
	ssoCallback = ssoPrefix + "callback"

	// attemptCookie is followed by the attempt's state, so that several tabs can sign in at once.
	attemptCookie  = "hookferry_oidc_"
	attemptSeconds = 10 * 60
)

// beginSingleSignOn is a link and not a form, because the content security policy lets no post lead to another site.
func beginSingleSignOn(req *request) error {
	next := returnPath(req.query("next"))
	attempt, loginPage, err := req.IdentityProvider.Begin(req.ctx, req.URL+ssoCallback)
	if err != nil {
		return req.singleSignOnFailed(err, next)
	}
	value := strings.Join([]string{attempt.Nonce, attempt.Verifier, base64.RawURLEncoding.EncodeToString([]byte(next))}, ".")
	req.setCookie(attemptCookie+attempt.State, value, ssoCallback, attemptSeconds)
	http.Redirect(req.w, req.r, loginPage, http.StatusSeeOther)
	return nil
}

func finishSingleSignOn(req *request) error {
	attempt, next := req.takeAttempt(req.query("state"))
	person, err := req.IdentityProvider.Finish(req.ctx, req.URL+ssoCallback, attempt, req.r.URL.Query())
	if err != nil {
		return req.singleSignOnFailed(err, next)
	}
	ctx, cancel := context.WithTimeout(req.ctx, signInTimeout)
	defer cancel()
	session, err := req.Control.Sessions.SignInPerson(ctx, person)
	if _, refused := errors.AsType[control.ForbiddenError](err); refused {
		return req.singleSignOnFailed(err, next)
	} else if err != nil {
		return req.databaseDown(err)
	}
	return req.enter(session, next)
}

// takeAttempt returns the zero attempt unless this browser began one with the state.
func (req *request) takeAttempt(state string) (_ sso.Attempt, next string) {
	parts := strings.Split(req.cookie(attemptCookie+state), ".")
	if len(parts) != 3 {
		return sso.Attempt{}, ""
	}
	req.setCookie(attemptCookie+state, "", ssoCallback, -1)
	decoded, _ := base64.RawURLEncoding.DecodeString(parts[2]) // The caller checks it.
	return sso.Attempt{State: state, Nonce: parts[0], Verifier: parts[1]}, string(decoded)
}

// singleSignOnFailed shows the cause on the sign-in page, where the visitor can try again or use a key.
func (req *request) singleSignOnFailed(err error, next string) error {
	page := req.signInPage(next)
	if page.takeRefusal(err) {
		req.Log.Warn("a sign-in to the console was refused", "reason", err)
	} else {
		req.Log.Error("cannot ask the identity provider", "error", err)
		page.Failure = new(web.NewFailure(http.StatusServiceUnavailable, "Single sign-on is unavailable", web.Sentence(err.Error())+" An API key still works."))
	}
	return req.render(page.Failure.Status, "sign_in", page)
}

// takeRefusal returns false for a failure on our side or the provider's.
func (page *signInPage) takeRefusal(err error) bool {
	_, byProvider := errors.AsType[sso.RefusedError](err)
	if _, byUs := errors.AsType[control.ForbiddenError](err); byUs || byProvider {
		page.Failure = new(web.NewFailure(http.StatusForbidden, "The sign-in was refused", web.Sentence(err.Error())))
	}
	return page.Failure != nil
}
