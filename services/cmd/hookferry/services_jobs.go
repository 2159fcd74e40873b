package main

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/jobs/incident"
	"github.com/hookferry/hookferry/services/internal/jobs/queueexpiry"
	"github.com/hookferry/hookferry/services/internal/jobs/recovery"
	"github.com/hookferry/hookferry/services/internal/jobs/repair"
	"github.com/hookferry/hookferry/services/internal/jobs/reseal"
)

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
