package incident

import (
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// mailCooldown keeps an endpoint that fails and heals repeatedly from flooding its contact.
	mailCooldown = 24 * time.Hour
	// mailRetryDelay is the wait after the mail server fails. A mail older than mailMaxAge is dropped.
	mailRetryDelay, mailMaxAge = 30 * time.Second, 24 * time.Hour
	// overShareDelay lets the mails that other tenants held up go before those of a tenant that used its whole share.
	overShareDelay = time.Minute
)

// sendMail tells the endpoint's contact of the current stage, if a mail is pending.
func (c *check) sendMail(ctx context.Context) error {
	if c.MailPending = c.MailPending && c.wantsMail(); !c.MailPending || c.countFell() {
		return nil
	}
	if !c.mailLimiter.TryAcquire(1) {
		c.checkAgainAt(time.Now().Add(limiterRetryDelay))
		return nil
	}
	defer c.mailLimiter.Release(1)
	grant, err := c.MailAllowances.Take(ctx, c.endpoint.ContactEmail, share(c.endpoint.Tenant, c.Stage), c.mailID(), time.Now().UTC())
	if err != nil {
		return err
	}
	if !grant.HeldUntil.IsZero() {
		c.holdMail(grant)
		return nil
	}
	if err := c.saveThen(ctx, func(ctx context.Context) error { return c.deliverMail(ctx, grant.Limit) }); err != nil {
		return err
	}
	// Saved at once, or a failure later in this check would send the mail again.
	return c.Incidents.Save(ctx, c.Incident, c.worker)
}

// share names a tenant's part of an allowance. Each stage has its own, so that warnings leave room to say that an endpoint is disabled.
func share(tenant string, stage controldb.IncidentStage) string { return tenant + " " + string(stage) }

// mailID stays the same until a mail has gone out, so that the tries at one mail count once.
func (c *check) mailID() string {
	return fmt.Sprint(c.EndpointID, c.MailedAt[controldb.Failing].UnixNano(), c.MailedAt[controldb.Disabled].UnixNano())
}

// holdMail keeps the mail pending until the allowance has room. The wait counts towards its age only if its own tenant caused it.
func (c *check) holdMail(grant notice.Grant) {
	if c.MailDueAt.IsZero() {
		c.Log.Warn("a mail is held back, because its address has had too many today",
			"tenant", c.endpoint.Tenant, "endpoint", c.EndpointID, "limit", grant.Limit)
		c.MailDueAt = c.ChangedAt
	}
	if grant.Limit == notice.TenantLimit {
		c.checkAgainAt(grant.HeldUntil.Add(overShareDelay))
		return
	}
	c.MailDueAt = grant.HeldUntil
	c.checkAgainAt(grant.HeldUntil)
}

func (c *check) deliverMail(ctx context.Context, reached notice.MailLimit) error {
	opened, err := c.Vault.Open(c.EndpointID, c.endpoint.Credentials)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, mail.Timeout+sendTimeout)
	defer cancel()
	err = c.Mail.Send(ctx, mail.Message{
		To: c.endpoint.ContactEmail, Tenant: c.endpoint.Tenant, EndpointID: c.EndpointID, Host: opened.DestinationHost(),
		Health: c.health, Threshold: c.rules.DisableAfter, Heals: c.selfHealApplies(), Ordered: c.endpoint.Ordered, Reached: reached,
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
}

func (c *check) wantsMail() bool {
	switch {
	case c.Mail == nil, c.endpoint.ContactEmail == "", min(time.Since(c.ChangedAt), time.Since(c.MailDueAt)) > mailMaxAge:
		return false
	case c.health.Disabled() && !c.health.DisabledReason.IsAutomatic():
		return false
	case c.Stage == controldb.Disabled && !c.selfHealApplies():
		// The endpoint stays disabled until a person acts, so the cooldown does not apply.
		return true
	}
	return time.Since(c.MailedAt[c.Stage]) > mailCooldown
}
