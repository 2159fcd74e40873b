package oauth

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// MaxResponseBytes limits a token server's response, which may have other tokens besides ours.
const MaxResponseBytes = 128 << 10

// Client asks one token server. It does not use x/oauth2, which repeats a request that timed out, goes by a Content-Type that
// is often wrong, and has only one of the two spellings of Basic.
type Client struct {
	Settings *credentials.OAuth2
	// Post sends a form to the token URL, and follows no redirect. If no response comes, its error is a [*Failure] or a fault on
	// our side.
	Post func(Request) (Response, error)
	// Quote makes a text from the token server fit for the log.
	Quote func(string) string
}

// Request is what Post sends.
type Request struct {
	// Authorization is empty if Form has the secret.
	Authorization, Form string
	Deadline            time.Time
}

// Response is a token server's response.
type Response struct {
	Status int
	Header http.Header
	// Body has at most one byte more than MaxResponseBytes.
	Body []byte
}

// authStyle is a way to send the client's id and secret. Servers differ, and do not say which they want.
type authStyle int

const (
	inBasic authStyle = iota
	inForm
	inPlainBasic
)

// fetch tries each style, the known one first, until one is not refused. It returns the style to use next time.
func (c Client) fetch(deadline time.Time, known authStyle) (*Token, authStyle, error) {
	var first error
	for _, next := range c.authStyles(known) {
		askedAt := time.Now()
		response, err := c.Post(c.request(next, deadline))
		if err != nil {
			return nil, known, err
		}
		fields := parseResponse(response.Body)
		token, problem := fields.token(response, askedAt)
		if token != nil {
			return token, next, nil
		}
		failure := &Failure{Reason: c.explain(response, fields, problem), Responded: true, retryAfter: retryAfter(response.Header)}
		if !mayWantOtherStyle(response.Status, fields.errorCode) {
			return nil, known, failure
		}
		if first == nil {
			first = failure
		}
	}
	return nil, known, first
}

func (c Client) authStyles(known authStyle) []authStyle {
	all := []authStyle{inBasic, inForm, inPlainBasic}
	if c.Settings.BasicLogin() == c.Settings.PlainBasicLogin() {
		all = all[:2]
	}
	if i := slices.Index(all, known); i > 0 {
		all[0], all[i] = all[i], all[0]
	}
	return all
}

func (c Client) request(how authStyle, deadline time.Time) Request {
	r, form := Request{Deadline: deadline}, url.Values{"grant_type": {"client_credentials"}}
	if len(c.Settings.Scopes) > 0 {
		form.Set("scope", strings.Join(c.Settings.Scopes, " "))
	}
	if c.Settings.Audience != "" {
		form.Set("audience", c.Settings.Audience)
	}
	switch how {
	case inBasic:
		r.Authorization = "Basic " + c.Settings.BasicLogin()
	case inPlainBasic:
		r.Authorization = "Basic " + c.Settings.PlainBasicLogin()
	default:
		form.Set("client_id", c.Settings.ClientID)
		form.Set("client_secret", c.Settings.ClientSecret)
	}
	r.Form = form.Encode()
	return r
}

func mayWantOtherStyle(status int, errorCode string) bool {
	switch errorCode {
	case "invalid_scope", "invalid_target", "unsupported_grant_type":
		return false
	}
	// Some servers send their errors with 200.
	return status == http.StatusOK && errorCode != "" ||
		slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity}, status)
}
