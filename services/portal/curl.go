package portal

import (
	"bytes"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/web"
)

// maxInlineBytes keeps a line below the 4 KiB that a terminal takes from a paste.
const maxInlineBytes = 4000

const nextLine = " \\\n  "

type curlPage struct {
	Layout
	// Href is the delivery's page.
	Href    string
	Command string
	// Fresh is set if the request was signed just now. Otherwise it is the one in the log.
	Fresh    bool
	SignedAt time.Time
	// Reshaped is set if the body is not the logged one, because the transform or the payload version has changed since.
	Reshaped bool
	// Masked is set if the command lacks a part of the URL.
	Masked bool
	// Variables are the shell variables from which the command takes hidden header values.
	Variables []string
	Login     curlLogin
	// OfBatch is set if the body is an array of one. The logged signature does not fit that if the batch had others.
	OfBatch, BreaksSignature bool
}

const errNoCurl = control.ConflictError("this endpoint gets no HTTP requests, so there is none to copy")

// showCurl shows a command that repeats a delivery's latest request. curl.js copies it from here at each click, so
// that its signature is as old as the click and not as the delivery's page.
func showCurl(req *request) error {
	repeated, err := req.Control.Deliveries.RepeatRequest(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	e, err := req.endpoint(repeated.Delivery.State.GetEndpointId())
	if _, deleted := errors.AsType[control.NotFoundError](err); err != nil && !deleted {
		return err
	}
	if web.KindOf(repeated.Delivery, e) != endpoint.HTTP {
		return errNoCurl
	}
	page := curlPage{
		Layout: req.layout("Copy as curl", "deliveries"), Href: req.path("/deliveries/" + req.id()),
		Fresh: repeated.Fresh, SignedAt: time.Now(), Masked: strings.Contains(repeated.GetUrl(), credentials.Mask),
	}
	if e != nil && e.TLS != nil {
		page.Login.TLS = *e.TLS
	}
	// Otherwise the token is a hidden header like any other.
	if e != nil && page.Fresh {
		page.Login.OAuth2 = e.OAuth2
	}
	page.OfBatch, page.BreaksSignature = repeated.GetBatch() != nil, repeated.GetBatch().GetSize() > 1
	page.Reshaped = !bytes.Equal(repeated.GetBody(), repeated.Delivery.State.GetAttempt().GetRequest().GetBody())
	if !page.Fresh {
		page.SignedAt = repeated.Delivery.State.GetAttempt().GetStartedAt().AsTime()
	}
	page.Command, page.Variables = curlCommand(repeated.AttemptRequest, string(delivery.BodyAlone(repeated.AttemptRequest, repeated.Delivery.Event)), page.Login)
	return req.show("curl", page)
}

var (
	notInVariable = regexp.MustCompile(`[^A-Z0-9]`)
	// pastesIntact leaves out tabs, line ends and non-ASCII, which clipboards and terminals may change.
	pastesIntact = regexp.MustCompile(`^[ -~]*$`)
)

// curlCommand returns a POSIX shell command that sends a request, and the variables that it reads. curl omits a header
// whose variable is not set. Without its first two options, curl would rewrite brackets and dots in the URL.
func curlCommand(request *hookferryv1.AttemptRequest, body string, login curlLogin) (command string, variables []string) {
	lines := append([]string{"curl --globoff --path-as-is --url " + shellQuote(request.GetUrl())}, login.tlsOptions()...)
	if login.OAuth2 != nil {
		lines = append(lines, `--header "Authorization: Bearer $`+tokenVariable+`"`)
	}
	for _, header := range request.GetHeaders() {
		if login.OAuth2 != nil && strings.EqualFold(header.GetName(), "Authorization") {
			continue
		}
		argument := shellQuote(header.GetName() + ": " + header.GetValue())
		if header.GetValue() == credentials.Mask {
			variable := "WEBHOOK_" + notInVariable.ReplaceAllString(strings.ToUpper(header.GetName()), "_")
			argument, variables = shellQuote(header.GetName()+": ")+`"${`+variable+`-}"`, append(variables, variable)
		}
		lines = append(lines, "--header "+argument)
	}
	command = strings.Join(lines, nextLine) + nextLine

	if quoted := shellQuote(body); len(quoted) <= maxInlineBytes && pastesIntact.MatchString(body) {
		return login.fetchToken() + command + "--data-raw " + quoted, variables
	}
	// Unlike an argument, a here-document has no size limit.
	return login.fetchToken() + "base64 -d <<'END_OF_BODY' | " + command + "--data-binary @-\n" + base64Lines(body) + "END_OF_BODY", variables
}

func base64Lines(text string) string {
	const bytesPerLine = 57
	var lines []byte
	for chunk := range slices.Chunk([]byte(text), bytesPerLine) {
		lines = append(base64.StdEncoding.AppendEncode(lines, chunk), '\n')
	}
	return string(lines)
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
