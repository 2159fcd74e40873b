package control

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	auditTimeout = 10 * time.Second
	// maxActorID has room for a person's id at an identity provider.
	maxActorID = 300
)

// Audit reads and writes the audit trail.
type Audit struct {
	store *controldb.Audit
	log   *slog.Logger
}

// List lists the entries that match, newest first.
func (a *Audit) List(ctx context.Context, filter controldb.AuditFilter, page storage.Page) (storage.List[controldb.AuditEntry], error) {
	if err := cmp.Or(checkOptionalTenant(filter.Tenant), checkText("actor_id", filter.ActorID, maxActorID),
		checkText("actor_name", filter.ActorName, maxName), checkCursor(page, ids.Audit)); err != nil {
		return storage.List[controldb.AuditEntry]{}, err
	}
	return a.store.List(ctx, filter, page)
}

// auditEntry describes something that ctx's principal does now.
func auditEntry(ctx context.Context, action, tenant, target string) controldb.AuditEntry {
	p := principalOf(ctx)
	actor := controldb.Actor{ID: p.ID, Name: p.Name}
	return controldb.AuditEntry{ID: ids.Audit.New(time.Now()), Tenant: tenant, Actor: actor, Action: action, Target: target}
}

// record stores the entry for something that is already done. If that fails, the entry goes to the process's log.
func (a *Audit) record(ctx context.Context, action, tenant, target string) {
	entry := auditEntry(ctx, action, tenant, target)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), auditTimeout)
	defer cancel()
	if err := a.store.Add(ctx, entry); err != nil {
		a.log.Error("cannot store an audit entry", "actor", entry.Actor.ID, "action", entry.Action, "target", entry.Target, "error", err)
	}
}
