package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/store"
)

type serveCommand struct {
	Services []string `arg:"" optional:"" name:"service" enum:"fanout,sender,retrier,projector,api" help:"Any of ${enum}. All if none is named."`

	KafkaBrokers    []string `required:"" placeholder:"HOST:PORT" help:"Kafka's bootstrap brokers."`
	RedisURL        string   `placeholder:"URL" help:"Such as redis://:password@host:6379/0."`
	DatabaseURL     string   `placeholder:"URL" help:"Such as postgres://user:password@host:5432/hookferry."`
	RedisURLFile    string   `placeholder:"FILE" help:"Read --redis-url from a file."`
	DatabaseURLFile string   `placeholder:"FILE" help:"Read --database-url from a file."`
	sharedFlags     `embed:""`
}

func (*serveCommand) Help() string {
	return `Run as many copies of each service as you need. They create their topics and tables, and wait for a back end that is down.

  fanout     makes one delivery for each endpoint that subscribes to an event
  sender     makes the HTTP requests
  retrier    holds failed deliveries until their next attempt
  projector  writes the delivery log to the database
  api        serves the HTTP API and the portal, and runs recoveries

All but retrier need --database-url. sender and api need --redis-url and --encryption-key too, and api needs --api-key.`
}

func (c *serveCommand) Run(ctx context.Context) error {
	if len(c.Services) == 0 {
		c.Services = allServices
	}
	err := errors.Join(c.readKeys(), readSecret("redis-url", &c.RedisURL, c.RedisURLFile), readSecret("database-url", &c.DatabaseURL, c.DatabaseURLFile))
	if err != nil {
		return err
	}
	n := &node{sharedFlags: c.sharedFlags, services: c.Services, brokers: c.KafkaBrokers}
	err = errors.Join(
		require("database-url", c.DatabaseURL, n.needsStore()),
		require("redis-url", c.RedisURL, n.sends()),
		require("encryption-key", c.EncryptionKey, n.sends()),
		require("api-key", c.APIKey, n.runs(apiService)),
	)
	if err != nil {
		return err
	}
	if err := n.configure(); err != nil {
		return err
	}
	if n.needsStore() {
		if n.store, err = store.OpenPostgres(c.DatabaseURL); err != nil {
			return fmt.Errorf("--database-url: %w", err)
		}
		defer n.store.Close()
	}
	if n.sends() {
		if n.board, err = health.Open(c.RedisURL, c.TopicPrefix); err != nil {
			return fmt.Errorf("--redis-url: %w", err)
		}
		defer n.board.Close()
	}
	return n.run(ctx)
}

func require(flag, value string, needed bool) error {
	if needed && value == "" {
		return fmt.Errorf("--%s is required; see hookferry serve --help", flag)
	}
	return nil
}
