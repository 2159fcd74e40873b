package main

import "github.com/hookferry/hookferry/services/internal/outbound/mail"

type mailFlags struct {
	SMTPURL     string `name:"smtp-url" placeholder:"URL" help:"Mail endpoints' contacts through this server, such as smtp://user:password@host:587."`
	SMTPURLFile string `name:"smtp-url-file" placeholder:"FILE" help:"Read --smtp-url from a file."`
	MailFrom    string `placeholder:"ADDRESS" help:"Whom the mails come from, such as 'Acme <webhooks@example.com>'."`

	// office is nil if no mail is to be sent.
	office *mail.Sender
}

func (f *mailFlags) check() (err error) {
	if err := readSecret("smtp-url", &f.SMTPURL, f.SMTPURLFile); err != nil || f.SMTPURL == "" {
		return err
	}
	f.office, err = mail.Open(f.SMTPURL, f.MailFrom)
	return err
}
