package main

import (
	"context"
	"os"

	"github.com/hookferry/hookferry/services/internal/cli/importer"
)

type importCommand struct {
	File     *os.File `arg:"" help:"CSV with a header row, JSON Lines or a JSON array. - is standard input."`
	DryRun   bool     `help:"Check every row and count what would change, but change nothing."`
	Ignore   []string `placeholder:"COLUMN" help:"Columns of the file to leave out. Those that limit what an endpoint gets cannot be."`
	Tenant   string   `help:"The tenant of the rows that name none, as in a Svix export."`
	apiFlags `embed:""`
}

func (*importCommand) Help() string {
	return `Each row needs tenant, external_id and url. It may have secret, event_types, profile, description, headers, filter, payload_version, transform, contact_email, max_concurrency, rate_limit, status, kind and ordered. It may also have batch, oauth2, tls, sqs and kafka, each as a JSON object or as columns such as batch.max_events. Only the kind http needs a url. The names that Svix, Outpost and Convoy use are read too.

Running it again changes only what has changed in the file. Every good row is taken. Each bad one is reported with its line, and the exit status is then 1.`
}

func (c *importCommand) Run(ctx context.Context) error {
	defer c.File.Close()
	api, err := c.connect()
	if err != nil {
		return err
	}
	return importer.Run(ctx, importer.Config{API: api, Input: c.File, Ignore: c.Ignore, Tenant: c.Tenant, DryRun: c.DryRun, Stdout: os.Stdout, Stderr: os.Stderr})
}
