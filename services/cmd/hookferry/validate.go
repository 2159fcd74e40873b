package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/validate"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

type validateCommand struct {
	Sample      *os.File      `arg:"" optional:"" help:"A file with the value of a sample record, or - for standard input."`
	Config      string        `placeholder:"FILE" help:"The config file to check."`
	Topic       string        `env:"-" help:"The sample's topic, if the sources have several or a pattern. With --live: read only this one."`
	Key         string        `env:"-" xor:"key" help:"The sample's key."`
	KeyFile     string        `env:"-" xor:"key" placeholder:"FILE" help:"A file with the sample's key, if that is binary."`
	Header      []string      `env:"-" sep:"none" placeholder:"NAME=VALUE" help:"A header of the sample. May be repeated."`
	Live        bool          `env:"-" help:"Take the samples from Kafka: the latest records of each source's topics."`
	Count       int           `env:"-" default:"5" help:"With --live: how many records of each topic."`
	Timeout     time.Duration `default:"10s" help:"How long to wait for each schema, and for each topic's records."`
	TopicPrefix string        `default:"hookferry" help:"Prefix of the names of Hookferry's own topics."`
	eventLimit  `embed:""`
	kafkaFlags  `embed:"" group:"Kafka, for --live"`
}

func (*validateCommand) Help() string {
	return "It connects to Kafka only with --live, and to the schema registry only if a record needs a schema. It commits and creates nothing. " +
		"The exit status is 1 if the file is wrong, if a record would be a dead letter, or if --live cannot read a topic or finds no record."
}

func (c *validateCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	file, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	prefix := topics.Prefix(c.TopicPrefix)
	if err := source.CheckNotOurs(file.Sources, prefix); err != nil {
		return err
	}
	if c.Config != "" {
		fmt.Printf("%s is valid.\n", c.Config)
	}
	for _, warning := range file.Warnings {
		validate.Warn(os.Stdout, warning)
	}
	reader := &source.Reader{Events: prefix.Events(), Sources: file.Sources, MaxEventBytes: c.MaxEventBytes}
	preview := &validate.Preview{Out: os.Stdout, File: file, Reader: reader, Timeout: c.Timeout}
	switch {
	case c.Live:
		access, err := c.access(ctx)
		if err != nil {
			return err
		}
		return preview.Live(ctx, access.cluster(topics.Layout{Prefix: prefix}, slog.New(slog.DiscardHandler)), c.Topic, c.Count)
	case c.Sample != nil:
		return c.showSample(ctx, preview)
	}
	return nil
}

func (c *validateCommand) check() error {
	describesSample := c.Key != "" || c.KeyFile != "" || c.Header != nil
	switch {
	case c.Live && (c.Sample != nil || describesSample):
		return errors.New("--live takes whole records from Kafka, so it does not go with a sample, --key, --key-file or --header")
	case !c.Live && c.Sample == nil && (c.Topic != "" || describesSample):
		return errors.New("name the file with the sample's value, or - for standard input, or take samples from Kafka with --live")
	case !c.Live && c.Sample == nil && c.Config == "":
		return errors.New("name a file to check with --config, a sample record, or both")
	}
	return errors.Join(within("count", c.Count, 1, 1000), within("timeout", c.Timeout, time.Millisecond, time.Hour))
}

func (c *validateCommand) showSample(ctx context.Context, preview *validate.Preview) (err error) {
	defer c.Sample.Close()
	sample := validate.Sample{Topic: c.Topic, Key: []byte(c.Key), Headers: c.Header, Value: c.Sample}
	if c.KeyFile != "" {
		if sample.Key, err = os.ReadFile(c.KeyFile); err != nil {
			return fmt.Errorf("--key-file: %w", err)
		}
	}
	return preview.Sample(ctx, sample)
}
