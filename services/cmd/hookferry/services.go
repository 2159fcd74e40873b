package main

import (
	"cmp"
	"context"
	"net"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/api"
	"github.com/hookferry/hookferry/services/console"
	"github.com/hookferry/hookferry/services/fanout"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/jobs/incident"
	"github.com/hookferry/hookferry/services/internal/jobs/queueexpiry"
	"github.com/hookferry/hookferry/services/internal/jobs/recovery"
	"github.com/hookferry/hookferry/services/internal/jobs/repair"
	"github.com/hookferry/hookferry/services/internal/jobs/reseal"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/kafkatopic"
	"github.com/hookferry/hookferry/services/internal/outbound/sqs"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
	"github.com/hookferry/hookferry/services/internal/platform/ops"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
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
				Kafka: n.kafka, Redis: n.redis, Backlog: n.store.Backlog, Endpoints: n.store.Endpoints, Incidents: n.store.Incidents,
				KeyQueue: n.store.KeyQueue, Queued: redis.NewWaker(n.redis, n.log).Wake,
				DeliveryLog: n.store.Log, EndpointCache: endpoints, Vault: n.vault, Profiles: n.file.Profiles, Versions: n.file.Versions,
				Outbound: n.outbound, MaxConcurrency: n.Limits.MaxConcurrency, MaxInFlight: n.maxInFlight(),
				MaxParkedAge: n.Limits.MaxParkedAge, Tracer: n.tracer, Drain: n.DrainTimeout, Log: n.log,
			})
		},
		topics.Retrier: func(ctx context.Context) error {
			return retrier.Run(ctx, retrier.Config{Kafka: n.kafka, Drain: n.DrainTimeout})
		},
		topics.Projector: func(ctx context.Context) error {
			return projector.Run(ctx, projector.Config{
				Kafka: n.kafka, Store: n.store, Retention: n.Limits.LogRetention, Payloads: n.Limits.payloads(n.file.EventTypes),
				AltersTopics: !n.awaitsTopics, Drain: n.DrainTimeout, Log: n.log,
			})
		},
		apiService: func(ctx context.Context) error { return n.runAPI(ctx, endpoints) },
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
		Kafka: n.kafka, Positions: n.store.Sources, EndpointCache: endpoints, Sources: n.file.Sources, EventTypes: n.file.EventTypes, Versions: n.file.Versions,
		Tracer: n.tracer, Drain: n.DrainTimeout, Log: n.log,
	}
}

func (n *node) runAPI(ctx context.Context, endpoints *endpointcache.Cache) error {
	operations, pages := n.control(endpoints), n.portal
	statusReader := operations.Overview.Status
	prometheus.MustRegister(statusReader)
	defer prometheus.Unregister(statusReader)
	if n.Mail.sender != nil {
		n.Mail.sender.Signature, n.Mail.sender.PortalURL = n.Portal.PortalName, n.Portal.PortalLoginURL
	}
	pages.Control, pages.Log = operations, n.log
	mux := http.NewServeMux()
	mux.Handle(portal.Prefix, portal.Handler(pages))
	mux.Handle(console.Prefix, console.Handler(console.Config{Control: operations, Status: statusReader, URL: n.signIn.ConsoleURL, IdentityProvider: n.signIn.Provider, Log: n.log}))
	routes := api.Handler(api.Config{Control: operations, Status: statusReader, Tracer: n.tracer, Key: n.APIKey, Version: version, Log: n.log})
	mux.Handle("/", routes)

	group, ctx := errgroup.WithContext(storage.WithWorkload(ctx, storage.Jobs, ""))
	for _, job := range n.jobs(operations) {
		group.Go(func() error { return job(ctx) })
	}
	serve := func(listener net.Listener, handler http.Handler) {
		group.Go(func() error {
			return httpserver.Run(ctx, httpserver.Config{Listener: listener, Handler: handler, Drain: n.DrainTimeout, Log: n.log})
		})
	}
	serve(n.apiListener, mux)
	if n.portalListener != nil {
		public := http.NewServeMux()
		public.Handle("/", portal.Handler(pages))
		public.Handle(api.PullPrefix, routes)
		serve(n.portalListener, public)
	}
	return group.Wait()
}

// jobs wires up the background work of the api service.
func (n *node) jobs(operations *control.Operations) []task {
	return []task{
		operations.Pulls.Run,
		operations.Overview.Status.Run,
		func(ctx context.Context) error {
			return recovery.Run(ctx, recovery.Config{
				Kafka: n.kafka, Recoveries: n.store.Recoveries, Endpoints: n.store.Endpoints, Cancellations: n.store.Cancellations,
				DeliveryLog: n.store.Log, Claims: n.redis, Log: n.log,
			})
		},
		func(ctx context.Context) error {
			return repair.Run(ctx, repair.Config{
				Kafka: n.kafka, Redis: n.redis, DeliveryLog: n.store.Log, Backlog: n.store.Backlog, KeyQueue: n.store.KeyQueue, Repairs: n.store.Repairs,
				Endpoints: n.store.Endpoints, DeadLetters: n.store.DeadLetters, Cancellations: n.store.Cancellations,
				Sources: n.store.Sources, Recoveries: operations.Recoveries, Retention: n.Limits.LogRetention, Log: n.log,
			})
		},
		func(ctx context.Context) error {
			return incident.Run(ctx, incident.Config{
				Kafka: n.kafka, Redis: n.redis, Incidents: n.store.Incidents, Endpoints: n.store.Endpoints, Vault: n.vault,
				Profiles: n.file.Profiles, Deliveries: operations.Deliveries, Recoveries: operations.Recoveries,
				MaxEndpoints: n.Limits.MaxEndpoints, Mail: n.Mail.sender, MailAllowances: n.store.Mails, Log: n.log,
			})
		},
		func(ctx context.Context) error {
			return queueexpiry.Run(ctx, queueexpiry.Config{
				Kafka: n.kafka, KeyQueue: n.store.KeyQueue, Endpoints: n.store.Endpoints, MaxAge: n.Limits.MaxParkedAge, Log: n.log,
			})
		},
		func(ctx context.Context) error {
			return reseal.Run(ctx, reseal.Config{Endpoints: n.store.Endpoints, Vault: n.vault, Log: n.log})
		},
	}
}

func (n *node) control(endpoints *endpointcache.Cache) *control.Operations {
	return control.New(control.Config{
		Kafka: n.kafka, Store: n.store, Redis: n.redis, Vault: n.vault, Profiles: n.file.Profiles, Guard: n.guard, Outbound: n.outbound,
		MaxEndpoints: n.Limits.MaxEndpoints, DefaultConcurrency: n.Limits.MaxConcurrency, MaxReadTime: n.Limits.MaxReadTime, EndpointKinds: n.EndpointKinds,
		Catalog: n.file.EventTypes, Versions: n.file.Versions, Tracer: n.tracer, PublicURL: cmp.Or(n.Portal.PublicURL, n.apiURL), Log: n.log,
		EndpointCache: endpoints, SignIn: n.signIn, Sources: n.file.Sources,
	})
}

// connectors are shared by the process's services, so that their limits hold for the process.
func (n *node) connectors() outbound.Connectors {
	webhooks := webhook.NewClient(webhook.Config{
		Transport: n.guard.Transport(), CheckRoute: n.guard.CheckProxy, UserAgent: "Hookferry/" + version,
		MaxBodyBytes: n.Limits.MaxResponseBodyBytes, MaxHeaderBytes: n.Limits.MaxResponseHeaderBytes,
	})
	return outbound.Connectors{HTTP: webhooks, SQS: sqs.Connector{HTTP: webhooks}, Kafka: kafkatopic.NewConnector(n.guard, n.kafka)}
}
