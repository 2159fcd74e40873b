package main

import (
	"context"
	"errors"
	"os"

	"github.com/hookferry/hookferry/services/internal/publish"
)

type publishCommand struct {
	File       *os.File `arg:"" optional:"" default:"-" help:"JSON Lines, one JSON event, or an array of events. Standard input if absent."`
	URL        string   `default:"http://127.0.0.1:8080" help:"Address of the API."`
	APIKey     string   `placeholder:"KEY" help:"A key that may publish. Required."`
	APIKeyFile string   `placeholder:"FILE" help:"Read --api-key from a file."`
	eventLimit `embed:""`
}

func (*publishCommand) Help() string {
	return `An event looks like {"tenant": "acme", "type": "order.paid", "data": {"total": 1999}}.

Every good event is published. Each bad one is reported with its line, and the exit status is then 1.`
}

func (c *publishCommand) Run(ctx context.Context) error {
	defer c.File.Close()
	if err := readSecret("api-key", &c.APIKey, c.APIKeyFile); err != nil {
		return err
	}
	if c.APIKey == "" {
		return errors.New("--api-key is required; hookferry dev prints its key when it starts")
	}
	size := int64(-1)
	if info, err := c.File.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	return publish.Run(ctx, publish.Config{
		URL: c.URL, APIKey: c.APIKey, MaxEventBytes: c.MaxEventBytes,
		Input: c.File, Size: size, Stdout: os.Stdout, Stderr: os.Stderr,
	})
}
