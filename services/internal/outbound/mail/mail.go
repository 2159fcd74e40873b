// Package mail sends email to an endpoint's contact. The only partner-supplied text in a mail is the host name, so that
// nobody can use it to send their own text to a stranger.
package mail

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	netmail "net/mail"
	"strconv"
	"strings"
	"text/template"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Timeout bounds each exchange with the mail server.
const Timeout = 20 * time.Second

var (
	//go:embed mail.txt
	source string
	texts  = template.Must(template.New("").Funcs(template.FuncMap{"delay": profile.FormatDelay}).Parse(source))
)

// Sender sends mail through one SMTP server.
type Sender struct {
	// Signature is the name at the end of each mail. PortalURL, if set, is where partners log in.
	Signature, PortalURL string

	from, host string
	options    []gomail.Option
}

// Open checks the settings, and does not connect.
func Open(serverURL, from string) (*Sender, error) {
	server, err := parseServer(serverURL)
	if err != nil {
		return nil, err
	}
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("--mail-from must be like 'Acme <webhooks@example.com>', not %q", from)
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), map[string]string{"smtp": "587", "smtps": "465"}[server.Scheme]))
	options := []gomail.Option{
		gomail.WithPort(port), gomail.WithTimeout(Timeout), gomail.WithTLSPolicy(gomail.TLSOpportunistic),
		gomail.WithHELO(greetingName(sender.Address)),
	}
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
	return &Sender{from: from, host: server.Hostname(), options: options}, nil
}

// Message holds the values for the mail template.
type Message struct {
	To, Tenant, EndpointID string
	// Host is empty for a pull endpoint.
	Host      string
	Health    health.State
	Threshold profile.Threshold
	// Heals is true if self-healing will enable the endpoint again.
	Heals bool
	// Ordered is true if its deliveries wait while it is disabled.
	Ordered bool
	// Reached is the limit under which this mail is the last, if any.
	Reached notice.MailLimit
}

// Send warns that an endpoint is failing, or says that it is disabled.
func (s *Sender) Send(ctx context.Context, content Message) error {
	data := struct {
		Message
		*Sender
	}{content, s}
	var subject, body strings.Builder
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	err := errors.Join(texts.ExecuteTemplate(&subject, "subject", data), texts.ExecuteTemplate(&body, "body", data),
		message.From(s.from), message.To(content.To))
	if err != nil {
		return err
	}
	message.Subject(subject.String())
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, body.String())
	return s.deliver(ctx, message)
}

func (s *Sender) deliver(ctx context.Context, message *gomail.Msg) error {
	client, err := gomail.NewClient(s.host, s.options...)
	if err != nil {
		return err
	}
	// The library honours ctx only while it connects.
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

// IsPermanent reports whether the server rejected the mail permanently, with a 5xx code.
func IsPermanent(err error) bool {
	refusal, ok := errors.AsType[*gomail.SendError](err)
	return ok && refusal.ErrorCode()/100 == 5
}
