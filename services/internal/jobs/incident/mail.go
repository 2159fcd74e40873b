package incident

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// mailRest keeps an endpoint that comes and goes by itself from flooding its contact.
	mailRest = 24 * time.Hour
	// mailRetry is the wait after the mail server's failure, and mailLife how long a mail is worth sending.
	mailRetry, mailLife = 30 * time.Second, 24 * time.Hour
)

// mail tells the endpoint's contact of the present stage, if that is owed.
func (l *look) mail(ctx context.Context) error {
	if l.MailPending = l.MailPending && l.wantsMail(); !l.MailPending {
		return nil
	}
	if !l.mailing.tryToTake() {
		l.lookAgainAt(time.Now().Add(slotWait))
		return nil
	}
	defer l.mailing.free()
	opened, err := l.Vault.Open(l.EndpointID, l.endpoint.Credentials)
	if err != nil {
		return err
	}
	return l.step(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, mail.Timeout+sendTimeout)
		defer cancel()
		err := l.Mail.Send(ctx, mail.Message{
			To: l.endpoint.ContactEmail, Tenant: l.endpoint.Tenant, EndpointID: l.EndpointID, Host: credentials.Host(opened.URL),
			Health: l.health, Threshold: l.rules.DisableAfter, Heals: l.heals(),
		})
		if err != nil {
			l.Log.Warn("cannot mail an endpoint's contact", "endpoint", l.EndpointID, "error", err)
		}
		if l.MailPending = err != nil && !mail.IsRefusal(err); l.MailPending {
			l.lookAgainAt(time.Now().Add(mailRetry))
		} else if l.MailedAt == nil {
			l.MailedAt = map[controldb.IncidentStage]time.Time{l.Stage: time.Now().UTC()}
		} else {
			l.MailedAt[l.Stage] = time.Now().UTC()
		}
		return nil
	})
}

func (l *look) wantsMail() bool {
	switch {
	case l.Mail == nil, l.endpoint.ContactEmail == "", time.Since(l.ChangedAt) > mailLife:
		return false
	case l.health.Disabled() && !l.health.DisabledReason.ByRules():
		return false
	case l.Stage == controldb.Disabled && !l.heals():
		// Nothing is sent until a person acts, so a person must hear of it each time.
		return true
	}
	return time.Since(l.MailedAt[l.Stage]) > mailRest
}
