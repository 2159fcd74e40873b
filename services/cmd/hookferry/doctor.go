package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/doctor"
)

type doctorCommand struct {
	Timeout    time.Duration `default:"10s" help:"How long to wait for each response from a backend."`
	JSON       bool          `name:"json" help:"Print the findings as JSON."`
	serveFlags `embed:""`
}

func (*doctorCommand) Help() string {
	return "Give it the same flags as serve. It changes nothing, and its exit status is 1 if it finds a fault."
}

func (c *doctorCommand) Run(ctx context.Context) error {
	n, err := c.node(ctx)
	if err := errors.Join(err, within("timeout", c.Timeout, time.Millisecond, time.Hour)); err != nil {
		return err
	}
	if err := c.open(n); err != nil {
		return err
	}
	// The backends are not closed, because that would wait for a query that hangs.
	report := doctor.Run(ctx, doctor.Config{
		Kafka: n.cluster(n.layout, slog.New(slog.DiscardHandler)), Auth: n.auth, Redis: n.redis, Store: n.store, Vault: n.vault,
		APIKey: n.APIKey, EncryptionKey: n.EncryptionKey, CreatesTopics: c.CreateTopics, Migrates: c.Migrate,
		Registry: n.registry(), UsesLog: n.usesLog(), MissingFlags: c.missingFlags(n), Timeout: c.Timeout, PayloadVersions: n.file.Versions.Names(),
		IdentityProvider: n.signIn.Provider,
	})
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(map[string]doctor.Report{"findings": report})
	} else {
		report.Print(os.Stdout)
	}
	if report.Count(doctor.Fault) > 0 {
		return errors.New(report.Summary())
	}
	fmt.Fprintln(os.Stderr, report.Summary())
	return err
}
