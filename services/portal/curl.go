package portal

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// maxInlineBytes keeps a line below the 4 KiB that a terminal takes from a paste.
const maxInlineBytes = 4000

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
}

// showCurl shows a command that repeats a delivery's latest request. curl.js copies it from here at each click, so
// that its signature is as old as the click and not as the delivery's page.
func showCurl(req *request) error {
	repeated, err := req.Control.Deliveries.RepeatRequest(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	page := curlPage{
		Layout: req.layout("Copy as curl", "deliveries"), Href: req.path("/deliveries/" + req.id()),
		Fresh: repeated.Fresh, SignedAt: time.Now(), Masked: strings.Contains(repeated.GetUrl(), credentials.Mask),
	}
	page.Reshaped = !bytes.Equal(repeated.GetBody(), repeated.Delivery.State.GetAttempt().GetRequest().GetBody())
	if !page.Fresh {
		page.SignedAt = repeated.Delivery.State.GetAttempt().GetStartedAt().AsTime()
	}
	page.Command, page.Variables = curlCommand(repeated.AttemptRequest, string(delivery.BodyAlone(repeated.AttemptRequest, repeated.Delivery.Event)))
	return req.show("curl", page)
}

var (
	notInVariable = regexp.MustCompile(`[^A-Z0-9]`)
	// pastesIntact leaves out tabs, line ends and non-ASCII, which clipboards and terminals may change.
	pastesIntact = regexp.MustCompile(`^[ -~]*$`)
)

// curlCommand returns a POSIX shell command that sends a request, and the variables that it reads. curl omits a header
// whose variable is not set. Without its first two options, curl would rewrite brackets and dots in the URL.
func curlCommand(request *hookferryv1.AttemptRequest, body string) (command string, variables []string) {
	lines := []string{"curl --globoff --path-as-is --url " + shellQuote(request.GetUrl())}
	for _, header := range request.GetHeaders() {
		argument := shellQuote(header.GetName() + ": " + header.GetValue())
		if header.GetValue() == credentials.Mask {
			variable := "WEBHOOK_" + notInVariable.ReplaceAllString(strings.ToUpper(header.GetName()), "_")
			argument, variables = shellQuote(header.GetName()+": ")+`"${`+variable+`-}"`, append(variables, variable)
		}
		lines = append(lines, "--header "+argument)
	}
	const nextLine = " \\\n  "
	command = strings.Join(lines, nextLine) + nextLine

	if quoted := shellQuote(body); len(quoted) <= maxInlineBytes && pastesIntact.MatchString(body) {
		return command + "--data-raw " + quoted, variables
	}
	// Unlike an argument, a here-document has no size limit.
	return "base64 -d <<'END_OF_BODY' | " + command + "--data-binary @-\n" + base64Lines(body) + "END_OF_BODY", variables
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
