package controldb

import (
	"context"
	"strings"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// DeadLetterFilter selects dead letters. A zero field matches everything.
type DeadLetterFilter struct {
	ID, Tenant, Group string
	// EventIDs also match the ids that they were converted to.
	EventIDs []string
	// Reason is text that the reason contains.
	Reason string
	// Since is inclusive and Until exclusive. They go by the record's own timestamp.
	Since, Until   time.Time
	NotRepublished bool
}

// List lists dead letters, with the start of each record.
func (s *DeadLetters) List(ctx context.Context, filter DeadLetterFilter, page storage.Page) (storage.List[DeadLetter], error) {
	args := sqldb.Arguments{listedRecordBytes}
	where, newest := filter.conditions(&args, page), ` ORDER BY id DESC LIMIT `+args.Bind(page.FetchLimit())
	inGroup, amongLists := where, where
	if filter.Group != "" {
		// Appending '' keeps the planner from reading a whole group to find the few letters that have a list of tenants.
		group := args.Bind(filter.Group)
		inGroup, amongLists = where+` AND group_id = `+group, where+` AND group_id || '' = `+group
	}
	if where = inGroup; filter.Tenant != "" {
		// Each half is one range of an index, which an OR would not be.
		tenant := args.Bind(filter.Tenant)
		where = `id IN (SELECT id FROM (SELECT id FROM dead_letters WHERE ` + inGroup + ` AND tenant = ` + tenant + newest + `) own
			UNION ALL SELECT id FROM (SELECT id FROM dead_letters WHERE ` + amongLists + ` AND ` + listHas(tenant) + newest + `) listed)`
	}
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanDeadLetter, selectDeadLetters+`WHERE `+where+newest, args...)
	return storage.CutPage(fetched, page, func(letter DeadLetter) string { return letter.ID }), err
}

// conditions has all of the filter but its tenant and its group.
func (f DeadLetterFilter) conditions(args *sqldb.Arguments, page storage.Page) string {
	before := page.UpperBound()
	if !f.Until.IsZero() {
		before = min(before, ids.Ref.Floor(f.Until))
	}
	where := `id >= ` + args.Bind(ids.Ref.Floor(f.Since)) + ` AND id < ` + args.Bind(before) + sqldb.EqualIfSet(args, "id", f.ID) +
		withEventIDs(args, f.EventIDs)
	if f.Reason != "" {
		// Unlike LIKE, this needs no escaping and is case-sensitive in both dialects.
		where += ` AND replace(reason, ` + args.Bind(f.Reason) + `, '') <> reason`
	}
	if f.NotRepublished {
		where += ` AND republished_at = 0`
	}
	return where
}

// withEventIDs returns a condition to add: that a dead letter's event has one of the ids, or was converted from one.
func withEventIDs(args *sqldb.Arguments, eventIDs []string) string {
	if len(eventIDs) == 0 {
		return ""
	}
	// Each part is one range of the index, which an OR would not be.
	parts := []string{`SELECT id FROM dead_letters WHERE event_id IN (` + args.BindAll(eventIDs) + `)`}
	for _, id := range eventIDs {
		first, last := eventrule.ConvertedIDs(id)
		parts = append(parts, `SELECT id FROM dead_letters WHERE event_id BETWEEN `+args.Bind(first)+` AND `+args.Bind(last))
	}
	return ` AND id IN (` + strings.Join(parts, " UNION ") + `)`
}

// WithEventID lists, newest first and without their records, a tenant's dead letters that have an event id or were corrected to it.
func (s *DeadLetters) WithEventID(ctx context.Context, tenant, eventID string, limit int) ([]DeadLetter, error) {
	// Each part is one range of an index, which an OR would not be.
	query := selectDeadLetters + `WHERE id IN (SELECT id FROM dead_letters WHERE tenant = $2 AND event_id = $3
		UNION SELECT id FROM dead_letters WHERE ` + listHas(`$2`) + ` AND event_id = $3
		UNION SELECT id FROM dead_letters WHERE ` + correctedFor(`$2`) + ` AND corrected_event_id = $3) ORDER BY id || '' DESC LIMIT $4`
	return sqldb.QueryAll(ctx, s.db.Reader, scanDeadLetter, query, 0, tenant, eventID, limit)
}
