package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/hookferry/hookferry/services/internal/kafka/provision"
)

type topicsCommand struct {
	Print     bool   `help:"Connect to nothing, and list the topics, groups and ACLs."`
	Format    string `default:"table" enum:"table,json,shell" help:"For --print: table, json, or shell for kafka-topics.sh and kafka-acls.sh."`
	Principal string `placeholder:"User:NAME" help:"For --print: the principal that the ACLs are for. By default --kafka-username, or else hookferry."`

	layoutFlags    `embed:""`
	eventLimit     `embed:""`
	retentionFlags `embed:""`
	kafkaFlags     `embed:"" group:"Kafka"`
}

func (*topicsCommand) Help() string {
	return "Give it the same --config, --profiles, --topic-prefix, --max-event-bytes and retention flags as serve. It covers every profile that endpoints may choose. It never deletes a topic, and grants no ACL."
}

func (c *topicsCommand) Run(ctx context.Context) error {
	_, layout, err := c.load(c.eventLimit)
	if err := cmp.Or(err, c.limits().applyTo(&layout), c.limitTopics(&layout)); err != nil {
		return err
	}
	principal := cmp.Or(c.Principal, "User:"+cmp.Or(c.KafkaUsername, "hookferry"))
	switch {
	case !strings.Contains(principal, ":"):
		return fmt.Errorf("--principal must begin with its type, such as User:%s", principal)
	case c.Print:
		return provision.NewPlan(layout, principal).Print(os.Stdout, c.Format)
	case c.Format != "table":
		return errors.New("--format needs --print")
	}
	access, err := c.access(ctx)
	if err != nil {
		return fmt.Errorf("%w\nTo list the topics without a connection, add --print", err)
	}
	return access.auth.Explain(provision.Apply(ctx, access.cluster(layout, slog.New(slog.DiscardHandler)), os.Stdout))
}
