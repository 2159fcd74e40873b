package main

import (
	"context"

	"github.com/hookferry/hookferry/services/fanout"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/kafkatopic"
	"github.com/hookferry/hookferry/services/internal/outbound/sqs"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
	"github.com/hookferry/hookferry/services/internal/platform/ops"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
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

// connectors are shared by the process's services, so that their limits hold for the process.
func (n *node) connectors() outbound.Connectors {
	webhooks := webhook.NewClient(webhook.Config{
		Transport: n.guard.Transport(), CheckRoute: n.guard.CheckProxy, UserAgent: "Hookferry/" + version,
		MaxBodyBytes: n.Limits.MaxResponseBodyBytes, MaxHeaderBytes: n.Limits.MaxResponseHeaderBytes,
	})
	return outbound.Connectors{HTTP: webhooks, SQS: sqs.Connector{HTTP: webhooks}, Kafka: kafkatopic.NewConnector(n.guard, n.kafka)}
}
