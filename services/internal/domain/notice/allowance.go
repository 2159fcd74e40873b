package notice

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"
)

const (
	// MailWindow is how long a mail counts against its mailbox's allowance.
	MailWindow = 24 * time.Hour
	// MailsPerShare limits one tenant's mails of one kind. Its two shares are less than half of MailsPerMailbox, so that it cannot use up
	// what others need.
	MailsPerShare, MailsPerMailbox = 4, 20
)

// Allowance is the mails that one mailbox got in the last MailWindow, oldest first. It has at most MailsPerMailbox entries.
type Allowance []CountedMail

// CountedMail is stored as this JSON. It holds digests, because it can outlast the tenant's erasure.
type CountedMail struct {
	ID    string    `json:"id"`
	Share string    `json:"share"`
	At    time.Time `json:"at"`
}

// Grant says whether a mail may be sent.
type Grant struct {
	// HeldUntil is zero if the mail may be sent now.
	HeldUntil time.Time
	// Limit is the limit that holds the mail back, or that it is the last one under.
	Limit MailLimit
}

// MailLimit names one of the two limits on a mailbox.
type MailLimit string

// The limits. If both apply to a mail that is held back, TenantLimit is given.
const (
	NoLimit      MailLimit = ""
	TenantLimit  MailLimit = "tenant"
	MailboxLimit MailLimit = "mailbox"
)

// Take counts a mail if the limits allow it. Another try with the same mailID is not counted twice.
func (a *Allowance) Take(share, mailID string, now time.Time) Grant {
	mail := CountedMail{ID: digest(mailID), Share: digest(share), At: now}
	*a = slices.DeleteFunc(*a, func(m CountedMail) bool { return m.ID == mail.ID || now.Sub(m.At) >= MailWindow })
	own := slices.DeleteFunc(slices.Clone(*a), func(m CountedMail) bool { return m.Share != mail.Share })
	switch {
	case len(own) >= MailsPerShare:
		return Grant{HeldUntil: own[0].At.Add(MailWindow), Limit: TenantLimit}
	case len(*a) >= MailsPerMailbox:
		return Grant{HeldUntil: (*a)[0].At.Add(MailWindow), Limit: MailboxLimit}
	}
	*a = append(*a, mail)
	switch {
	case len(*a) == MailsPerMailbox:
		return Grant{Limit: MailboxLimit}
	case len(own)+1 == MailsPerShare:
		return Grant{Limit: TenantLimit}
	}
	return Grant{}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
