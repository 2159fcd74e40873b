package portal

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
)

const (
	cookieName = "hookferry_portal"
	// maxFormBytes has room for the longest transform, at up to 12 bytes for a percent-encoded character, and for certificates that are
	// both pasted and uploaded.
	maxFormBytes = 64<<10 + 12*transform.MaxLength + 512<<10
)

var errReadOnly = errors.New("the session is read-only")

// withSession runs handle only if the cookie holds a valid link for the tenant in the path, and the link allows the method.
func (p *portal) withSession(handle func(*request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := p.newRequest(w, r)
		var token string
		if cookie, err := r.Cookie(cookieName); err == nil {
			token = cookie.Value
		}
		err := req.authenticate(token)
		if err == nil && r.Method != http.MethodGet && r.Method != http.MethodHead {
			err = req.prepareWrite()
		}
		if err == nil {
			method := r.Method
			if req.intent() != "" {
				method = http.MethodGet // A preview only reads.
			}
			var cancel context.CancelFunc
			req.ctx, cancel = p.Control.BeginRequest(req.ctx, method, req.link.Tenant)
			defer cancel()
			err = handle(req)
		}
		if err != nil {
			req.fail(err)
		}
	})
}

func (req *request) authenticate(token string) (err error) {
	req.link, err = req.Control.Links.Find(req.ctx, req.r.PathValue("tenant"), token)
	if err == nil {
		req.ctx = control.WithPrincipal(req.ctx, control.Principal{
			ID: req.link.ID, Name: req.link.User, Role: control.Partner, SeesCredentials: !req.link.ReadOnly,
		})
	}
	return err
}

func (req *request) prepareWrite() error {
	if req.link.ReadOnly {
		return errReadOnly
	}
	if err := req.readForm(); err != nil {
		return err
	}
	req.ctx = control.IfUnchanged(req.ctx, req.preconditions())
	return nil
}

func (req *request) readForm() error {
	req.r.Body = http.MaxBytesReader(req.w, req.r.Body, maxFormBytes)
	err := req.r.ParseForm()
	if err == nil {
		// The limit keeps every file in memory, so no private key is written to disk.
		err = req.r.ParseMultipartForm(maxFormBytes)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &control.FieldError{Cause: "the form is too large; check that each chosen file is only a certificate or a key"}
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return &control.FieldError{Cause: "the form cannot be read: " + err.Error()}
	}
	return nil
}

// preconditions are the versions of the settings that a button's page showed. The template "unchanged" writes their fields.
func (req *request) preconditions() control.Versions {
	seen := control.Versions{}
	for field := range req.r.PostForm {
		if name, found := strings.CutPrefix(field, "unchanged_"); found {
			seen[name] = req.r.PostForm.Get(field)
		}
	}
	return seen
}
