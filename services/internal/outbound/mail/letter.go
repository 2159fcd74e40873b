// Package mail mails an endpoint's contact. Of what a partner wrote, a mail has only the
// host's name, so that nobody can use it to send a text of their own to a stranger.
package mail

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"text/template"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// Patience bounds each exchange with the mail server.
const Patience = 20 * time.Second

var (
	//go:embed letter.txt
	source string
	texts  = template.Must(template.New("").Funcs(template.FuncMap{"delay": profile.FormatDelay}).Parse(source))
)

// Office sends mail through one SMTP server.
type Office struct {
	// Sender signs each mail, and PortalURL, if set, is where partners log in.
	Sender, PortalURL string

	from, host string
	options    []gomail.Option
}

// Open checks the settings, and does not connect.
func Open(serverURL, from string) (*Office, error) {
	server, err := url.Parse(serverURL)
	if err != nil || server.Hostname() == "" || server.Scheme != "smtp" && server.Scheme != "smtps" {
		// The library's message would quote the password.
		return nil, errors.New("--smtp-url must be like smtp://user:password@host:587, or smtps:// for TLS from the start")
	}
	if gomail.NewMsg().From(from) != nil {
		return nil, fmt.Errorf("--mail-from must be like 'Acme <webhooks@example.com>', not %q", from)
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), map[string]string{"smtp": "587", "smtps": "465"}[server.Scheme]))
	options := []gomail.Option{gomail.WithPort(port), gomail.WithTimeout(Patience), gomail.WithTLSPolicy(gomail.TLSOpportunistic)}
	if server.Scheme == "smtps" {
		options = append(options, gomail.WithSSL())
	}
	if password, _ := server.User.Password(); server.User != nil {
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory), gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover),
			gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	if _, err := gomail.NewClient(server.Hostname(), options...); err != nil {
		return nil, fmt.Errorf("--smtp-url: %w", err)
	}
	return &Office{from: from, host: server.Hostname(), options: options}, nil
}

// Facts are what a mail says.
type Facts struct {
	To, Tenant, EndpointID, Host string
	Health                       redis.State
	Threshold                    profile.Threshold
	// Heals says that the endpoint will be enabled without anyone's help.
	Heals bool
}

// Send warns that an endpoint is failing, or says that it is disabled.
func (o *Office) Send(ctx context.Context, facts Facts) error {
	data := struct {
		Facts
		*Office
	}{facts, o}
	var subject, body strings.Builder
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	err := errors.Join(texts.ExecuteTemplate(&subject, "subject", data), texts.ExecuteTemplate(&body, "body", data),
		message.From(o.from), message.To(facts.To))
	if err != nil {
		return err
	}
	message.Subject(subject.String())
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, body.String())
	return o.post(ctx, message)
}

func (o *Office) post(ctx context.Context, message *gomail.Msg) error {
	client, err := gomail.NewClient(o.host, o.options...)
	if err != nil {
		return err
	}
	// The library heeds ctx only while it connects.
	ended := make(chan error, 1)
	go func() { ended <- client.DialAndSendWithContext(ctx, message) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-ended:
		// A server may hang up once it has the mail, which must not be sent again.
		if message.IsDelivered() {
			return nil
		}
		return err
	}
}

// IsRefusal reports whether the server has refused the mail for good.
func IsRefusal(err error) bool {
	refusal, ok := errors.AsType[*gomail.SendError](err)
	return ok && refusal.ErrorCode()/100 == 5
}
