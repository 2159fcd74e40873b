package control

import (
	"cmp"
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

type actorKey struct{}

// WithActor says in whose name the operations that get ctx are done.
func WithActor(ctx context.Context, actor controldb.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// act is the audit entry for something that ctx's actor does now.
func act(ctx context.Context, action, tenant, target string) controldb.AuditEntry {
	actor, _ := ctx.Value(actorKey{}).(controldb.Actor)
	return controldb.AuditEntry{ID: ids.Audit.New(time.Now()), Tenant: tenant, Actor: actor, Action: action, Target: target}
}

// note stores the entry for something that is done already. If it cannot, the process's log has it.
func (c *Control) note(ctx context.Context, entry controldb.AuditEntry) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), kafkaPatience)
	defer cancel()
	if err := c.Store.Audit.Add(ctx, entry); err != nil {
		c.Log.Error("cannot store an audit entry", "actor", entry.Actor.ID, "action", entry.Action, "target", entry.Target, "error", err)
	}
}

// AuditTrail lists one tenant's entries, or all if tenant is empty.
func (c *Control) AuditTrail(ctx context.Context, tenant string, page storage.Page) (storage.List[controldb.AuditEntry], error) {
	if err := cmp.Or(checkOptionalTenant(tenant), checkCursor(page, ids.Audit)); err != nil {
		return storage.List[controldb.AuditEntry]{}, err
	}
	return c.Store.Audit.List(ctx, tenant, page)
}

func checkOptionalTenant(tenant string) error {
	if tenant == "" {
		return nil
	}
	return event.CheckTenant(tenant)
}
