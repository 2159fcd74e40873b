package controldb

import (
	"context"
	"database/sql"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Audit stores the audit trail.
type Audit struct{ db *sqldb.DB }

// Actor is the API key, person, portal link or job that did something.
type Actor struct{ ID, Name string }

// AuditEntry says who did what. It holds no value that was set or read.
type AuditEntry struct {
	ID, Tenant     string
	Actor          Actor
	Action, Target string
	// Fields names the settings that an update set.
	Fields []string
}

func (s *Audit) Add(ctx context.Context, entry AuditEntry) error {
	return s.db.Insert(ctx, insertAudit(entry))
}

func insertAudit(rows ...AuditEntry) sqldb.Insertion {
	return sqldb.Insertion{Table: "audit", OnConflict: "DO NOTHING", Columns: []sqldb.Column{
		sqldb.ColumnOf("id", rows, func(r AuditEntry) string { return r.ID }),
		sqldb.ColumnOf("tenant", rows, func(r AuditEntry) string { return r.Tenant }),
		sqldb.ColumnOf("actor_id", rows, func(r AuditEntry) string { return r.Actor.ID }),
		sqldb.ColumnOf("actor_name", rows, func(r AuditEntry) string { return r.Actor.Name }),
		sqldb.ColumnOf("action", rows, func(r AuditEntry) string { return r.Action }),
		sqldb.ColumnOf("target", rows, func(r AuditEntry) string { return r.Target }),
		sqldb.ColumnOf("fields", rows, func(r AuditEntry) string { return strings.Join(r.Fields, " ") }),
	}}
}

// AuditFilter narrows a list to the entries that match each of its fields that is set.
type AuditFilter struct{ Tenant, ActorID, ActorName string }

func (s *Audit) List(ctx context.Context, filter AuditFilter, page storage.Page) (storage.List[AuditEntry], error) {
	scan := func(rows *sql.Rows) (entry AuditEntry, err error) {
		var fields string
		err = rows.Scan(&entry.ID, &entry.Tenant, &entry.Actor.ID, &entry.Actor.Name, &entry.Action, &entry.Target, &fields)
		entry.Fields = strings.Fields(fields)
		return entry, err
	}
	var args sqldb.Arguments
	query := `SELECT id, tenant, actor_id, actor_name, action, target, fields FROM audit WHERE id < ` + args.Bind(page.UpperBound()) +
		sqldb.EqualIfSet(&args, "tenant", filter.Tenant) + sqldb.EqualIfSet(&args, "actor_id", filter.ActorID) +
		sqldb.EqualIfSet(&args, "actor_name", filter.ActorName) + ` ORDER BY id DESC LIMIT ` + args.Bind(page.FetchLimit())
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scan, query, args...)
	return storage.CutPage(fetched, page, func(entry AuditEntry) string { return entry.ID }), err
}
