package store

import (
	"context"
	"database/sql"
	"strings"
)

const auditKept = 400 * day

// Actor is the API key or the portal link by which something was done.
type Actor struct{ ID, Name string }

// AuditEntry says who did what. It holds no value that was set or read.
type AuditEntry struct {
	ID, Tenant     string
	Actor          Actor
	Action, Target string
	// Fields names the settings that an update gave.
	Fields []string
}

// Audit stores an entry.
func (s *Store) Audit(ctx context.Context, entry AuditEntry) error {
	return s.insertAll(ctx, insertAudit([]AuditEntry{entry}))
}

func insertAudit(rows []AuditEntry) insertion {
	return insertion{table: "audit", count: len(rows), onConflict: "DO NOTHING", columns: []column{
		columnOf("id", rows, func(r AuditEntry) string { return r.ID }),
		columnOf("tenant", rows, func(r AuditEntry) string { return r.Tenant }),
		columnOf("actor_id", rows, func(r AuditEntry) string { return r.Actor.ID }),
		columnOf("actor_name", rows, func(r AuditEntry) string { return r.Actor.Name }),
		columnOf("action", rows, func(r AuditEntry) string { return r.Action }),
		columnOf("target", rows, func(r AuditEntry) string { return r.Target }),
		columnOf("fields", rows, func(r AuditEntry) string { return strings.Join(r.Fields, " ") }),
	}}
}

// AuditTrail lists one tenant's entries, or all if tenant is empty.
func (s *Store) AuditTrail(ctx context.Context, tenant string, page Page) (List[AuditEntry], error) {
	scan := func(rows *sql.Rows) (entry AuditEntry, err error) {
		var fields string
		err = rows.Scan(&entry.ID, &entry.Tenant, &entry.Actor.ID, &entry.Actor.Name, &entry.Action, &entry.Target, &fields)
		entry.Fields = strings.Fields(fields)
		return entry, err
	}
	var args arguments
	query := `SELECT id, tenant, actor_id, actor_name, action, target, fields FROM audit WHERE id < ` + args.bind(page.before()) +
		equalIfSet(&args, "tenant", tenant) + ` ORDER BY id DESC LIMIT ` + args.bind(page.fetch())
	fetched, err := queryAll(ctx, s.reader, scan, query, args...)
	return cutPage(fetched, page, func(entry AuditEntry) string { return entry.ID }), err
}
