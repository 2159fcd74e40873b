package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
	"github.com/hookferry/hookferry/services/portal"
)

// node is one process: the services that it runs, and what they share.
type node struct {
	sharedFlags
	services []string

	// The command sets the backends that its services need.
	kafkaAccess
	embedded    bool
	store       *store.Store
	redis       *redis.Store
	kafkaLimits clusterLimits
	// If set, the node waits for something else to create the topics or the schema.
	awaitsTopics, awaitsSchema bool

	// configure sets these.
	log    *slog.Logger
	file   config.File
	layout topics.Layout
	tracer *tracing.Tracer
	vault  *vault.Vault
	guard  *egress.Guard
	portal portal.Config
	signIn control.SignInSettings

	// run sets these.
	kafka          *kafka.Writer
	outbound       outbound.Connector
	apiListener    net.Listener
	apiURL         string
	portalListener net.Listener
}

func (n *node) runs(service string) bool { return slices.Contains(n.services, service) }

func (n *node) sends() bool { return n.runs(topics.Sender) || n.runs(apiService) }

func (n *node) usesLog() bool { return n.sends() || n.runs(topics.Projector) }

func (n *node) needsStore() bool { return n.usesLog() || n.runs(topics.Fanout) }

// registry returns the schema registry if the process asks it for schemas. No other process needs its secrets.
func (n *node) registry() *registry.Client {
	if !n.runs(topics.Fanout) || !slices.ContainsFunc(n.file.Sources, (*source.Source).UsesRegistry) {
		return nil
	}
	return n.file.Registry
}

// configure validates the settings and builds what the services share. It starts no service.
func (n *node) configure() (err error) {
	if err := n.check(); err != nil {
		return err
	}
	if n.file, n.layout, err = n.load(n.Limits.eventLimit); err != nil {
		return err
	}
	if err := source.CheckNotOurs(n.file.Sources, n.layout.Prefix); err != nil {
		return err
	}
	if err := cmp.Or(n.kafkaLimits.applyTo(&n.layout), n.Limits.limitTopics(&n.layout)); err != nil {
		return err
	}
	if n.layout.Embedded = n.embedded; !n.awaitsTopics {
		n.layout.OnDemand = n.unnamedProfiles(n.file.Profiles)
	}
	if n.portal, err = n.Portal.config(); err != nil {
		return err
	}
	if n.runs(apiService) {
		if n.signIn, err = n.SignIn.settings(n.APIKey, n.embedded); err != nil {
			return err
		}
	}
	if n.sends() && n.EncryptionKey != "" {
		if n.vault, err = vault.New(n.EncryptionKey, strings.FieldsFunc(n.OtherEncryptionKeys, isSeparator)...); err != nil {
			return fmt.Errorf("--encryption-key: %w", err)
		}
	}
	if n.guard, err = n.Egress.guard(); err != nil {
		return err
	}
	if err := n.Mail.check(); err != nil {
		return err
	}
	n.log = n.logger()
	for _, warning := range n.file.Warnings {
		n.log.Warn("check the config file", "problem", warning)
	}
	if n.tracer, err = n.Tracing.tracer(n.log); err != nil {
		return err
	}
	redis.LogTo(n.log)
	// net/http logs unsolicited responses to the standard logger, and a receiver may echo credentials in them.
	log.SetOutput(io.Discard)
	return nil
}
