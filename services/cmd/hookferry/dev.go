package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"github.com/hookferry/hookferry/services/internal/cli/demo"
	"github.com/hookferry/hookferry/services/internal/cli/embedded"
)

type devCommand struct {
	DataDir     string `default:"hookferry-data" help:"The folder that holds all data. It is kept across restarts."`
	KafkaListen string `default:"127.0.0.1:9092" help:"Address of the embedded broker, for any Kafka client."`
	Demo        bool   `help:"Add sample tenants, some of them in trouble, and publish sample events."`
	Fsync       bool   `help:"Survive a power loss too, not only a crash. Publishing is slower."`
	sharedFlags `embed:""`
}

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}

func (*devCommand) Help() string {
	return "It listens on loopback and may deliver to loopback. Keys that you do not set are generated once and kept in the data folder."
}

func (c *devCommand) Run(ctx context.Context) (err error) {
	if err := c.readKeys(); err != nil {
		return err
	}
	folder, err := embedded.OpenFolder(c.DataDir, c.Fsync)
	if err != nil {
		return err
	}
	defer folder.Close()
	keys, err := folder.Keys()
	if err != nil {
		return err
	}
	n := &node{sharedFlags: c.sharedFlags, services: allServices, embedded: true}
	n.APIKey, n.EncryptionKey = cmp.Or(c.APIKey, keys.API), cmp.Or(c.EncryptionKey, keys.Encryption)
	n.Egress.AllowNetworks = append(n.Egress.AllowNetworks, loopback...)
	n.Egress.AllowHTTP = cmp.Or(n.Egress.AllowHTTP, new(!n.Egress.HTTPSOnly))
	if err := n.configure(); err != nil {
		return err
	}
	if c.Demo && n.file.EventTypes == nil {
		if n.file.EventTypes, err = demo.Catalog(); err != nil {
			return err
		}
	}

	listener, err := listen(ctx, "kafka-listen", c.KafkaListen)
	if err != nil {
		return err
	}
	// Fan-out creates a topic that a source names, but cannot know those of a pattern.
	broker, err := folder.StartBroker(listener, len(n.layout.SourcePatterns) > 0)
	if err != nil {
		return err
	}
	defer broker.Close()
	n.brokers = []string{listener.Addr().String()}

	redis, err := folder.StartRedis(ctx, c.TopicPrefix)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, redis.Close()) }()
	n.redis = redis.Store

	if n.store, err = folder.OpenStore(); err != nil {
		return err
	}
	defer n.store.Close()

	return n.run(ctx,
		func(ctx context.Context) error {
			broker.TrimRegularly(ctx, n.kafka.Admin(), n.kafka.Prefix, n.log)
			return nil
		},
		func(ctx context.Context) error { return broker.ExpirePayloadsRegularly(ctx, n.kafka.Cluster) },
		func(ctx context.Context) error { return c.printBanner(ctx, n) },
	)
}

// printBanner writes to standard output, because the API key must stay out of the log.
func (c *devCommand) printBanner(ctx context.Context, n *node) error {
	shownKey := n.APIKey
	if c.APIKey != "" {
		shownKey = ""
	}
	operations := n.control(nil)
	consoleLink, err := operations.Sessions.NewLink(ctx)
	if err != nil {
		return fmt.Errorf("make a link to the console: %w", err)
	}
	fmt.Printf("\nHookferry %s is running, with its data in %s. Stop it with Ctrl-C.\n\n", version, c.DataDir)
	fmt.Printf("  Console  %s\n", consoleLink)
	fmt.Printf("  API      %s  (described at /openapi.json)\n", n.apiURL)
	fmt.Printf("  API key  %s\n", cmp.Or(shownKey, "the one that you gave"))
	fmt.Printf("  Kafka    %s, topic %s\n\n", n.brokers[0], n.kafka.Prefix.Events())
	if !c.Demo {
		return nil
	}
	return demo.Run(ctx, demo.Config{
		Control: operations, Kafka: n.kafka, Program: os.Args[0], APIURL: n.apiURL, APIKey: cmp.Or(shownKey, "$HOOKFERRY_API_KEY"), Out: os.Stdout, Log: n.log,
	})
}
