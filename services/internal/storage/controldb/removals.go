package controldb

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Removals stores which events' payloads were removed. There may be millions, so none is cached.
type Removals struct {
	db       *sqldb.DB
	erasures *Erasures
}

// Removal is the removal of the payloads that a tenant has published under an id.
type Removal struct {
	Tenant, EventID string
	// FirstKeptRef is the lowest event ref that it does not cover. A later event may reuse the id.
	FirstKeptRef string
	At           time.Time
}

// Publication names one publication of an event.
type Publication struct{ Tenant, EventID, Ref string }

func (r Removal) covers(p Publication) bool {
	first, last := eventrule.ConvertedIDs(r.EventID)
	return p.Tenant == r.Tenant && p.Ref < r.FirstKeptRef && (p.EventID == r.EventID || first <= p.EventID && p.EventID <= last)
}

const selectRemovals = `SELECT tenant, event_id, first_kept_ref, removed_at FROM payload_removals `

var scanRemoval = sqldb.ScanFields(func(r *Removal) []any { return []any{&r.Tenant, &r.EventID, &r.FirstKeptRef, sqldb.Millis(&r.At)} })

// Add stores a removal, or extends an earlier one of the same event, together with its audit entry.
func (s *Removals) Add(ctx context.Context, r Removal, audit AuditEntry) error {
	return sqldb.InTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		err := sqldb.Exec(ctx, tx, `INSERT INTO payload_removals (tenant, event_id, id_prefix, first_kept_ref, removed_at, sweep_at, swept_at)
			VALUES ($1, $2, $3, $4, $5, $6, 0) ON CONFLICT (tenant, event_id) DO UPDATE SET removed_at = excluded.removed_at, sweep_at = excluded.sweep_at,
				first_kept_ref = CASE WHEN excluded.first_kept_ref > payload_removals.first_kept_ref
					THEN excluded.first_kept_ref ELSE payload_removals.first_kept_ref END`,
			r.Tenant, r.EventID, eventrule.ConvertedPrefix(r.EventID), r.FirstKeptRef, r.At.UnixMilli(), r.nextSweep(r.At).UnixMilli())
		if err != nil {
			return err
		}
		return s.db.InsertIn(ctx, tx, insertAudit(audit))
	})
}

// Gone says what must not be written to the log or the dead letters.
type Gone struct {
	Erased   Erased
	byPrefix map[string][]Removal
}

// PayloadOf reports whether the payload of a publication that was given to Check has been removed.
func (g Gone) PayloadOf(p Publication) bool {
	if len(g.byPrefix) == 0 {
		return false
	}
	return slices.ContainsFunc(eventrule.PrefixesOfOriginals(p.EventID), func(prefix string) bool {
		return slices.ContainsFunc(g.byPrefix[prefix], func(r Removal) bool { return r.covers(p) })
	})
}

// Check reads the erasures, and the removals that may cover the publications. That takes one query, unless a publication is older than
// the latest removal.
func (s *Removals) Check(ctx context.Context, publications []Publication) (gone Gone, err error) {
	type marks struct {
		erasures     int64
		firstKeptRef string
	}
	latest, err := sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanFields(func(m *marks) []any { return []any{&m.erasures, &m.firstKeptRef} }),
		`SELECT (`+selectErasuresVersion+`), (SELECT coalesce(max(first_kept_ref), '') FROM payload_removals)`)
	if err != nil {
		return gone, fmt.Errorf("look for erased tenants and removed payloads: %w", err)
	}
	if gone.Erased, err = s.erasures.atVersion(ctx, latest.erasures); err != nil {
		return gone, err
	}
	prefixes := map[string]struct{}{}
	for _, p := range publications {
		if p.Ref < latest.firstKeptRef {
			for _, prefix := range eventrule.PrefixesOfOriginals(p.EventID) {
				prefixes[prefix] = struct{}{}
			}
		}
	}
	gone.byPrefix, err = s.withPrefixes(ctx, slices.Collect(maps.Keys(prefixes)))
	return gone, err
}

func (s *Removals) withPrefixes(ctx context.Context, prefixes []string) (map[string][]Removal, error) {
	byPrefix := map[string][]Removal{}
	for chunk := range slices.Chunk(prefixes, sqldb.MaxInList) {
		var args sqldb.Arguments
		query := selectRemovals + `WHERE id_prefix IN (` + args.BindAll(chunk) + `)`
		found, err := sqldb.QueryAll(ctx, s.db.Reader, scanRemoval, query, args...)
		if err != nil {
			return nil, fmt.Errorf("read the removals of payloads: %w", err)
		}
		for _, r := range found {
			prefix := eventrule.ConvertedPrefix(r.EventID)
			byPrefix[prefix] = append(byPrefix[prefix], r)
		}
	}
	return byPrefix, nil
}

// Erase deletes the removals that a tenant's erasure makes needless.
func (s *Removals) Erase(ctx context.Context, e storage.Erasure) error {
	return s.deleteWhere(ctx, `tenant = $1 AND first_kept_ref <= $2`, e.Tenant, e.FirstKeptRef())
}

func (s *Removals) deleteWhere(ctx context.Context, condition string, args ...any) error {
	return s.db.ChangeInChunks(ctx, fmt.Sprintf(`DELETE FROM payload_removals WHERE (tenant, event_id) IN (
		SELECT tenant, event_id FROM payload_removals old WHERE %s LIMIT %d%s)`, condition, sqldb.ChunkRows, s.db.SkipLocked("old")), args...)
}
