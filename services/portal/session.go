package portal

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
)

const (
	cookieName   = "hookferry_portal"
	maxFormBytes = 64 << 10
)

var errReadOnly = errors.New("the session is read-only")

// enter trades the link for a cookie, which takes the token out of the address bar.
func (p *portal) enter(w http.ResponseWriter, r *http.Request) {
	v, token := p.newVisit(w, r), r.URL.Query().Get("token")
	if err := v.admit(token); err != nil {
		v.fail(err)
		return
	}
	// The path keeps two tenants' sessions apart in one browser.
	cookie := &http.Cookie{
		Name: cookieName, Value: token, Path: v.path("/"), Expires: v.link.ExpiresAt, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(p.Control.Links.PublicURL, "https:"),
	}
	if len(p.FrameAncestors) > 0 {
		// Browsers keep no other kind of cookie in another site's frame.
		cookie.SameSite, cookie.Secure, cookie.Partitioned = http.SameSiteNoneMode, true, true
	}
	http.SetCookie(w, cookie)
	http.Redirect(w, r, v.path("/"), http.StatusSeeOther)
}

// withSession runs handle only for a live link to the path's tenant that allows the method.
func (p *portal) withSession(handle func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := p.newVisit(w, r)
		var token string
		if cookie, err := r.Cookie(cookieName); err == nil {
			token = cookie.Value
		}
		err := v.admit(token)
		if err == nil && r.Method != http.MethodGet && r.Method != http.MethodHead {
			err = v.admitChange()
		}
		if err == nil {
			var cancel context.CancelFunc
			v.ctx, cancel = p.Control.BeginRequest(v.ctx, r.Method, v.link.Tenant)
			defer cancel()
			err = handle(v)
		}
		if err != nil {
			v.fail(err)
		}
	})
}

func (v *visit) admit(token string) (err error) {
	v.link, err = v.Control.Links.Find(v.ctx, v.r.PathValue("tenant"), token)
	return err
}

func (v *visit) admitChange() error {
	if v.link.ReadOnly {
		return errReadOnly
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	if err := v.r.ParseForm(); err != nil {
		return &control.FieldError{Cause: "the form cannot be read: " + err.Error()}
	}
	v.ctx = control.WithPrincipal(v.ctx, control.Principal{ID: v.link.ID, Name: v.link.User, Role: control.Partner})
	return nil
}

// askToLogIn leads a visitor without a live link to the operator's login.
func (v *visit) askToLogIn() {
	// A form's post may not be redirected to another site, so it gets a page with a link.
	if v.LoginURL != nil && v.r.Method == http.MethodGet {
		http.Redirect(v.w, v.r, v.LoginURL.String(), http.StatusSeeOther)
		return
	}
	page := problemPage{Frame: v.frame("Your link has expired", ""), Text: "Open the portal again from where you got the link."}
	if v.LoginURL != nil {
		page.Text, page.Way = "Sign in again to go on.", link{"Sign in", v.LoginURL.String()}
	}
	v.render(http.StatusUnauthorized, "problem", page)
}
