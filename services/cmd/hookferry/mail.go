package main

import (
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
)

type mailFlags struct {
	SMTPURL     string `name:"smtp-url" placeholder:"URL" help:"The SMTP server for mail to endpoints' contacts, such as smtp://user:password@host:587."`
	SMTPURLFile string `name:"smtp-url-file" placeholder:"FILE" help:"Read --smtp-url from a file."`
	MailFrom    string `placeholder:"ADDRESS" help:"The sender of the mails, such as 'Acme <webhooks@example.com>'."`

	// sender is nil if no mail is to be sent.
	sender *mail.Sender
}

func (f *mailFlags) check() (err error) {
	if err := readSecret("smtp-url", &f.SMTPURL, f.SMTPURLFile); err != nil || f.SMTPURL == "" {
		return err
	}
	f.sender, err = mail.Open(f.SMTPURL, f.MailFrom)
	return err
}
