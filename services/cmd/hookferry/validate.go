package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

type validateCommand struct {
	Sample      *os.File `arg:"" optional:"" help:"A file with the value of a sample record, or - for standard input."`
	Config      string   `placeholder:"FILE" help:"The config file to check."`
	Topic       string   `env:"-" help:"The sample's topic. Needed if there are several sources."`
	Key         string   `env:"-" help:"The sample's key."`
	Header      []string `env:"-" sep:"none" placeholder:"NAME=VALUE" help:"A header of the sample. May be repeated."`
	TopicPrefix string   `default:"hookferry" help:"Prefix of the names of Hookferry's own topics."`
	eventLimit  `embed:""`
}

func (*validateCommand) Help() string {
	return "It connects to nothing. The exit status is 1 if the file is wrong, or if the sample would be a dead letter."
}

func (c *validateCommand) Run(context.Context) error {
	switch {
	case c.Sample == nil && (c.Topic != "" || c.Key != "" || c.Header != nil):
		return errors.New("name the file with the sample's value, or - for standard input")
	case c.Sample == nil && c.Config == "":
		return errors.New("name a file to check with --config, a sample record, or both")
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
	if c.Sample == nil {
		return nil
	}
	defer c.Sample.Close()
	reader := &source.Reader{Events: prefix.Events(), Sources: file.Sources, MaxEventBytes: c.MaxEventBytes}
	return reader.Preview(os.Stdout, source.Sample{Topic: c.Topic, Key: c.Key, Headers: c.Header, Value: c.Sample}, file.EventTypes)
}
