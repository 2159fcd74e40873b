package controldb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A dead letter for a list of tenants is one row, which is kept for as long as any of them keeps it.

// listTenant is in the tenant column of such a row, so that the index finds them all. No tenant has this name.
const listTenant = "*"

func tenantColumn(tenants []string) string {
	if len(tenants) > 1 {
		return listTenant
	}
	return strings.Join(tenants, "")
}

func tenantsColumn(tenants []string) string {
	if len(tenants) > 1 {
		return joinTenants(tenants)
	}
	return ""
}

// joinTenants puts a comma on both sides of each name.
func joinTenants(tenants []string) string { return "," + strings.Join(tenants, ",") + "," }

func splitTenants(joined string) []string {
	return strings.FieldsFunc(joined, func(c rune) bool { return c == ',' })
}

// listWithout is the SQL for the tenants column without the tenant that is bound to a parameter.
func listWithout(parameter string) string {
	return `replace(tenants, ',' || CAST(` + parameter + ` AS text) || ',', ',')`
}

// listHas is the condition that a letter's list has that tenant.
func listHas(parameter string) string {
	return `tenant = '` + listTenant + `' AND ` + listWithout(parameter) + ` <> tenants`
}

// checkRemovals needs no publication for each tenant, because Check finds removals by the event's id.
func (s *DeadLetters) checkRemovals(ctx context.Context, events ...topics.DeadEvent) (Gone, error) {
	publications := make([]Publication, len(events))
	for i, e := range events {
		publications[i] = Publication{EventID: e.ID, Ref: e.Ref}
	}
	return s.removals.Check(ctx, publications)
}

// among returns the tenants of a dead letter that have been erased since, or have had its payload removed.
func (g Gone) among(e topics.DeadEvent, letterID string) []string {
	return slices.DeleteFunc(slices.Clone(e.Tenants), func(tenant string) bool {
		return !g.Erased.Covers(tenant, letterID) && !g.PayloadOf(Publication{Tenant: tenant, EventID: e.ID, Ref: e.Ref})
	})
}

func (g Gone) forAll(e topics.DeadEvent, letterID string) bool {
	return len(e.Tenants) > 0 && len(g.among(e, letterID)) == len(e.Tenants)
}

// GoneTenants returns the tenants of a letter's list that must not get its event if it is republished.
func (s *DeadLetters) GoneTenants(ctx context.Context, letter DeadLetter) ([]string, error) {
	held := letter.Event()
	if len(held.Tenants) < 2 {
		return nil, nil
	}
	gone, err := s.checkRemovals(ctx, held)
	return gone.among(held, letter.ID), err
}

// eraseFromLists takes a tenant off the lists of the letters from before its erasure, and deletes those that it was the last on.
func (s *DeadLetters) eraseFromLists(ctx context.Context, e storage.Erasure) error {
	listed, args := listHas(`$1`)+` AND id < $2`, sqldb.Arguments{e.Tenant, e.FirstKeptRef()}
	if err := s.emptyUnkeptLists(ctx, listed, args); err != nil {
		return err
	}
	if err := sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET tenants = `+listWithout(`$1`)+` WHERE `+listed, args...); err != nil {
		return err
	}
	return sqldb.Exec(ctx, s.db.Writer, `DELETE FROM dead_letters WHERE tenant = $1 AND tenants = ','`, listTenant)
}

type listRow struct {
	DeadLetter
	held    topics.DeadEvent
	tenants string
}

var scanListRow = sqldb.ScanFields(func(r *listRow) []any { return []any{&r.ID, &r.Reason, &r.held.ID, &r.held.Ref, &r.tenants} })

// emptyUnkeptLists empties those of the letters that meet a condition whose payload is kept for none of their tenants.
func (s *DeadLetters) emptyUnkeptLists(ctx context.Context, condition string, args sqldb.Arguments) error {
	// A page is small, because a list may be long.
	query := fmt.Sprintf(`SELECT id, reason, event_id, event_ref, tenants FROM dead_letters
		WHERE payload_removed = 0 AND %s AND id > $%d ORDER BY id LIMIT 50`, condition, len(args)+1)
	for after := ""; ; {
		rows, err := sqldb.QueryAll(ctx, s.db.Reader, scanListRow, query, append(slices.Clip(args), after)...)
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := s.emptyIfUnkept(ctx, rows); err != nil {
			return fmt.Errorf("remove the payloads of dead letters: %w", err)
		}
		after = rows[len(rows)-1].ID
	}
}

func (s *DeadLetters) emptyIfUnkept(ctx context.Context, rows []listRow) error {
	held := make([]topics.DeadEvent, len(rows))
	for i, row := range rows {
		held[i] = row.held
		held[i].Tenants = splitTenants(row.tenants)
	}
	gone, err := s.checkRemovals(ctx, held...)
	if err != nil {
		return err
	}
	var unkept []DeadLetter
	for i, row := range rows {
		if gone.forAll(held[i], row.ID) {
			unkept = append(unkept, row.DeadLetter)
		}
	}
	return s.removePayloadsOf(ctx, unkept)
}
