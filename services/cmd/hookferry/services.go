package main

import (
	"cmp"
	"context"
	"net"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/api"
	"github.com/hookferry/hookferry/services/fanout"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/jobs/incident"
	"github.com/hookferry/hookferry/services/internal/jobs/recovery"
	"github.com/hookferry/hookferry/services/internal/jobs/repair"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
	"github.com/hookferry/hookferry/services/internal/platform/ops"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/portal"
	"github.com/hookferry/hookferry/services/projector"
	"github.com/hookferry/hookferry/services/retrier"
	"github.com/hookferry/hookferry/services/sender"
)

const apiService = "api"

var allServices = []string{topics.Fanout, topics.Sender, topics.Retrier, topics.Projector, apiService}

// serviceTasks wires up the services that the process runs.
func (n *node) serviceTasks() []task {
	ops.ReportVersion(version)
	endpoints := endpointcache.New(n.store)
	all := map[string]task{
		topics.Fanout: func(ctx context.Context) error { return fanout.Run(ctx, n.fanout(endpoints)) },
		topics.Sender: func(ctx context.Context) error {
			return sender.Run(ctx, sender.Config{
				Kafka: n.kafka, Store: n.store, Catalog: endpoints, Health: n.redis, Vault: n.vault, Profiles: n.file.Profiles,
				Outbound: n.webhooks(), MaxConcurrency: n.Limits.MaxConcurrency, MaxInFlight: n.maxInFlight(),
				MaxParkedAge: n.Limits.MaxParkedAge, Tracer: n.tracer, Drain: n.DrainTimeout, Log: n.log,
			})
		},
		topics.Retrier: func(ctx context.Context) error {
			return retrier.Run(ctx, retrier.Config{Kafka: n.kafka, Drain: n.DrainTimeout})
		},
		topics.Projector: func(ctx context.Context) error {
			return projector.Run(ctx, projector.Config{
				Kafka: n.kafka, Store: n.store, Retention: n.Limits.LogRetention, Drain: n.DrainTimeout, Log: n.log,
			})
		},
		apiService: n.runAPI,
	}
	var chosen []task
	for name, run := range all {
		if n.runs(name) {
			chosen = append(chosen, run)
		}
	}
	return chosen
}

func (n *node) fanout(endpoints *endpointcache.Cache) fanout.Config {
	return fanout.Config{
		Kafka: n.kafka, Store: n.store, Catalog: endpoints, Sources: n.file.Sources, EventTypes: n.file.EventTypes,
		Tracer: n.tracer, Drain: n.DrainTimeout, Log: n.log,
	}
}

func (n *node) runAPI(ctx context.Context) error {
	overview := &status.Reader{Kafka: n.kafka, Store: n.store, Health: n.redis}
	prometheus.MustRegister(overview)
	defer prometheus.Unregister(overview)
	if n.Mail.office != nil {
		n.Mail.office.Signature, n.Mail.office.PortalURL = n.Portal.PortalName, n.Portal.PortalLoginURL
	}
	pages := n.portal
	pages.Control, pages.Log = n.control(), n.log
	mux := http.NewServeMux()
	mux.Handle(portal.Prefix, portal.Handler(pages))
	mux.Handle("/", api.Handler(api.Config{Control: n.control(), Status: overview, Key: n.APIKey, Version: version, Log: n.log}))

	group, ctx := errgroup.WithContext(storage.WithWorkload(ctx, storage.Jobs, ""))
	group.Go(func() error { return recovery.Run(ctx, recovery.Config{Kafka: n.kafka, Store: n.store, Log: n.log}) })
	group.Go(func() error {
		return repair.Run(ctx, repair.Config{Control: n.control(), Retention: n.Limits.LogRetention})
	})
	group.Go(func() error { return incident.Run(ctx, incident.Config{Control: n.control(), Mail: n.Mail.office}) })
	group.Go(func() error { return n.control().Reseal(ctx) })
	serve := func(listener net.Listener, handler http.Handler) {
		group.Go(func() error {
			return httpserver.Run(ctx, httpserver.Config{Listener: listener, Handler: handler, Drain: n.DrainTimeout, Log: n.log})
		})
	}
	serve(n.apiListener, mux)
	if n.portalListener != nil {
		serve(n.portalListener, portal.Handler(pages))
	}
	return group.Wait()
}

func (n *node) control() *control.Control {
	return &control.Control{
		Kafka: n.kafka, Store: n.store, Health: n.redis, Vault: n.vault, Profiles: n.file.Profiles, Guard: n.guard, Outbound: n.webhooks(),
		MaxEndpoints: n.Limits.MaxEndpoints, MaxConcurrency: n.Limits.MaxConcurrency, MaxReadTime: n.Limits.MaxReadTime,
		Types: n.file.EventTypes, Tracer: n.tracer, PublicURL: cmp.Or(n.Portal.PublicURL, n.apiURL), Log: n.log,
	}
}

func (n *node) webhooks() *webhook.Client {
	return webhook.NewClient(webhook.Config{
		Transport: n.guard.Transport(), CheckRoute: n.guard.CheckProxy, UserAgent: "Hookferry/" + version,
		MaxBodyBytes: n.Limits.MaxResponseBodyBytes, MaxHeaderBytes: n.Limits.MaxResponseHeaderBytes,
	})
}
