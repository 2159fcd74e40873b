package main

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/hookferry/hookferry/pkg/client"
	receiver "github.com/hookferry/hookferry/services/internal/cli/listen"
)

// pullFlags make listen fetch a pull endpoint's events, in place of opening a port.
type pullFlags struct {
	Pull      string        `placeholder:"URL" help:"Fetch the events of the pull endpoint with this pull URL, instead of opening a port."`
	Token     string        `env:"HOOKFERRY_PULL_TOKEN,HOOKFERRY_TOKEN" placeholder:"TOKEN" help:"The endpoint's pull token."`
	TokenFile string        `placeholder:"FILE" help:"Read --token from a file."`
	ForwardTo string        `placeholder:"URL" help:"Post each pulled event here, such as http://localhost:3000, and acknowledge it after a 2xx."`
	Lease     time.Duration `default:"30s" help:"How long your server may take over a pulled event, and how soon a failed one comes again."`
}

func (c *listenCommand) pull(ctx context.Context, config receiver.Config) error {
	if err := cmp.Or(readSecret("token", &c.Token, c.TokenFile), c.checkPull()); err != nil {
		return err
	}
	puller, err := client.NewPuller(client.PullConfig{URL: c.Pull, Token: c.Token})
	if err != nil {
		return errors.New("--pull must be the endpoint's pull URL, such as https://webhooks.example.com/v1/pull/ep_123")
	}
	return receiver.Pull(ctx, receiver.PullConfig{Config: config, Puller: puller, ForwardTo: c.ForwardTo, Lease: c.Lease, Messages: os.Stderr})
}

func (c *listenCommand) checkPull() error {
	switch target, err := url.Parse(c.ForwardTo); {
	case c.Token == "":
		return errors.New("--pull needs the endpoint's pull token, in --token or HOOKFERRY_PULL_TOKEN")
	case strings.ContainsFunc(c.Token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }):
		return errors.New("--token has a character that no pull token has; copy it again")
	case c.ForwardTo == "":
	case err != nil, target.Host == "", target.Scheme != "http" && target.Scheme != "https":
		return errors.New("--forward-to must be a URL such as http://localhost:3000/webhooks")
	case c.Status != 0, c.FailFirst != 0, c.Delay != 0:
		return errors.New("--status, --fail-first and --delay cannot be used with --forward-to, because your server answers")
	}
	return within("lease", c.Lease, time.Second, 12*time.Hour)
}
