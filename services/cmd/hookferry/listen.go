package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	receiver "github.com/hookferry/hookferry/services/internal/cli/listen"
)

// listenCommand has no --listen, because a HOOKFERRY_LISTEN meant for dev would set it too.
type listenCommand struct {
	Address    string        `default:"127.0.0.1:3000" placeholder:"127.0.0.1:3000" help:"Where to receive, on any path."`
	Secret     string        `placeholder:"whsec_..." help:"The endpoint's secret, or its whpk_ public key. A request that is not signed with it gets a 401."`
	SecretFile string        `placeholder:"FILE" help:"Read --secret from a file."`
	Status     int           `placeholder:"CODE" help:"Answer with this status instead of 200."`
	FailFirst  int           `placeholder:"N" help:"Answer the first N requests with --status, or 500, and the rest with 200."`
	Delay      time.Duration `placeholder:"DURATION" help:"Wait this long before each answer, such as 2s."`
	pullFlags
}

func (*listenCommand) Help() string {
	return "Create an endpoint with the URL that it prints. Each request goes to standard output, with the answer that it got.\n\n" +
		"Without a public address, create a pull endpoint, and run:\n\n" +
		"  hookferry listen --pull URL --token TOKEN --forward-to http://localhost:3000"
}

func (c *listenCommand) Run(ctx context.Context) error {
	if err := cmp.Or(c.check(), readSecret("secret", &c.Secret, c.SecretFile)); err != nil {
		return err
	}
	config := receiver.Config{Secret: c.Secret, Status: c.Status, FailFirst: c.FailFirst, Delay: c.Delay, Out: os.Stdout, Log: slog.Default()}
	if c.Pull != "" {
		return c.pull(ctx, config)
	}
	listener, err := listen(ctx, "address", c.Address)
	if err != nil {
		return err
	}
	defer listener.Close()
	fmt.Fprintf(os.Stderr, "Receiving webhooks at %s (stop with Ctrl-C)\n\n", urlOf(listener))
	config.Listener = listener
	return receiver.Run(ctx, config)
}

func (c *listenCommand) check() error {
	if c.ForwardTo != "" && c.Pull == "" {
		return errors.New("--forward-to needs --pull, with the URL of a pull endpoint")
	}
	if c.FailFirst > 0 && c.Status/100 == 2 {
		return fmt.Errorf("--fail-first needs a --status that is a failure, not %d", c.Status)
	}
	return cmp.Or(
		within("status", cmp.Or(c.Status, 200), 200, 599),
		within("fail-first", c.FailFirst, 0, 1_000_000_000),
		// No profile can have a longer timeout.
		within("delay", c.Delay, 0, 10*time.Minute),
	)
}
