package main

import (
	"context"
	"os"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/publish"
)

type publishCommand struct {
	File       *os.File      `arg:"" optional:"" default:"-" help:"JSON Lines, one JSON event, or an array of events. Standard input if absent."`
	RetryFor   time.Duration `default:"30s" help:"How long to go on trying while the API cannot take events."`
	apiFlags   `embed:""`
	eventLimit `embed:""`
}

func (*publishCommand) Help() string {
	return `An event looks like {"tenant": "acme", "type": "order.paid", "data": {"total": 1999}}. Its tenant may also be a list, or "*" for all.

Every good event is published. Each bad one is reported with its line, and the exit status is then 1.`
}

func (c *publishCommand) Run(ctx context.Context) error {
	defer c.File.Close()
	if err := c.readKey(); err != nil {
		return err
	}
	size := int64(-1)
	if info, err := c.File.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	return publish.Run(ctx, publish.Config{
		URL: c.URL, APIKey: c.APIKey, MaxEventBytes: c.MaxEventBytes, RetryFor: c.RetryFor,
		Input: c.File, Size: size, Stdout: os.Stdout, Stderr: os.Stderr,
	})
}
