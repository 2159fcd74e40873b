package incident

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// mailCooldown keeps an endpoint that fails and heals repeatedly from flooding its contact.
	mailCooldown = 24 * time.Hour
	// mailRetryDelay is the wait after the mail server fails. A mail older than mailMaxAge is dropped.
	mailRetryDelay, mailMaxAge = 30 * time.Second, 24 * time.Hour
)

// sendMail tells the endpoint's contact of the current stage, if a mail is pending.
func (c *check) sendMail(ctx context.Context) error {
	if c.MailPending = c.MailPending && c.wantsMail(); !c.MailPending {
		return nil
	}
	if !c.mailLimiter.TryAcquire(1) {
		c.checkAgainAt(time.Now().Add(limiterRetryDelay))
		return nil
	}
	defer c.mailLimiter.Release(1)
	opened, err := c.Vault.Open(c.EndpointID, c.endpoint.Credentials)
	if err != nil {
		return err
	}
	return c.saveThen(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, mail.Timeout+sendTimeout)
		defer cancel()
		err := c.Mail.Send(ctx, mail.Message{
			To: c.endpoint.ContactEmail, Tenant: c.endpoint.Tenant, EndpointID: c.EndpointID, Host: credentials.Host(opened.URL),
			Health: c.health, Threshold: c.rules.DisableAfter, Heals: c.selfHealApplies(),
		})
		if err != nil {
			c.Log.Warn("cannot mail an endpoint's contact", "endpoint", c.EndpointID, "error", err)
		}
		if c.MailPending = err != nil && !mail.IsPermanent(err); c.MailPending {
			c.checkAgainAt(time.Now().Add(mailRetryDelay))
		} else if c.MailedAt == nil {
			c.MailedAt = map[controldb.IncidentStage]time.Time{c.Stage: time.Now().UTC()}
		} else {
			c.MailedAt[c.Stage] = time.Now().UTC()
		}
		return nil
	})
}

func (c *check) wantsMail() bool {
	switch {
	case c.Mail == nil, c.endpoint.ContactEmail == "", time.Since(c.ChangedAt) > mailMaxAge:
		return false
	case c.health.Disabled() && !c.health.DisabledReason.IsAutomatic():
		return false
	case c.Stage == controldb.Disabled && !c.selfHealApplies():
		// The endpoint stays disabled until a person acts, so the cooldown does not apply.
		return true
	}
	return time.Since(c.MailedAt[c.Stage]) > mailCooldown
}
