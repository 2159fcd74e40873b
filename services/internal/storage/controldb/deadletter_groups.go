package controldb

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	// MaxDeadLetterGroups is how many groups are listed. A reason can have any text, so there may be one for each letter.
	MaxDeadLetterGroups = 100
	// maxGroupTenants is how many of a group's tenants are named.
	maxGroupTenants = 5
)

// DeadLetterCounts is every dead letter, counted by group.
type DeadLetterCounts struct {
	// Groups has those with the most waiting letters first, and then the most recent.
	Groups []GroupCount
	// Unlisted counts the letters of further groups, and Ungrouped those that have no group yet.
	Unlisted, Ungrouped int64
}

// GroupCount is the size of one group.
type GroupCount struct {
	ID                 string
	Count, Republished int64
	FirstID, LastID    string
	// TenantCount and Tenants leave out the letters that name no tenant or a list. Tenants has those with the most letters.
	TenantCount int64
	Tenants     []TenantCount
}

// TenantCount is one tenant's share of a group.
type TenantCount struct {
	Tenant string
	Count  int64
}

// Waiting counts the letters that were not published again.
func (g GroupCount) Waiting() int64 { return g.Count - g.Republished }

// CountGroups reads all of one index, so it is slow if there are many dead letters.
func (s *DeadLetters) CountGroups(ctx context.Context) (counts DeadLetterCounts, _ error) {
	err := sqldb.QueryEach(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var share GroupCount
		var tenant string
		if err := rows.Scan(&share.ID, &tenant, &share.Count, &share.Republished, &share.FirstID, &share.LastID); err != nil {
			return err
		}
		counts.add(share, tenant)
		return nil
	}, `SELECT group_id, tenant, count(*), count(NULLIF(republished_at, 0)), min(id), max(id) FROM dead_letters
		GROUP BY group_id, tenant ORDER BY group_id, tenant`)
	if err != nil {
		return DeadLetterCounts{}, fmt.Errorf("count the dead letters: %w", err)
	}
	counts.trim()
	return counts, nil
}

// add takes one tenant's share of a group. A group's shares come together.
func (c *DeadLetterCounts) add(share GroupCount, tenant string) {
	if share.ID == "" {
		c.Ungrouped += share.Count
		return
	}
	if len(c.Groups) == 0 || c.Groups[len(c.Groups)-1].ID != share.ID {
		if len(c.Groups) >= 2*MaxDeadLetterGroups {
			c.trim()
		}
		c.Groups = append(c.Groups, GroupCount{ID: share.ID, FirstID: share.FirstID})
	}
	g := &c.Groups[len(c.Groups)-1]
	g.Count, g.Republished = g.Count+share.Count, g.Republished+share.Republished
	g.FirstID, g.LastID = min(g.FirstID, share.FirstID), max(g.LastID, share.LastID)
	if tenant != "" && tenant != listTenant {
		g.TenantCount++
		g.Tenants = append(g.Tenants, TenantCount{tenant, share.Count})
		slices.SortStableFunc(g.Tenants, func(a, b TenantCount) int { return cmp.Compare(b.Count, a.Count) })
		g.Tenants = g.Tenants[:min(len(g.Tenants), maxGroupTenants)]
	}
}

func (c *DeadLetterCounts) trim() {
	slices.SortFunc(c.Groups, func(a, b GroupCount) int {
		return cmp.Or(cmp.Compare(b.Waiting(), a.Waiting()), cmp.Compare(b.LastID, a.LastID))
	})
	kept := min(len(c.Groups), MaxDeadLetterGroups)
	for _, g := range c.Groups[kept:] {
		c.Unlisted += g.Count
	}
	c.Groups = c.Groups[:kept]
}

// LatestOfGroups returns, in any order and without its value, the newest letter of each group that has one.
func (s *DeadLetters) LatestOfGroups(ctx context.Context, groupIDs ...string) ([]DeadLetter, error) {
	if len(groupIDs) == 0 {
		return nil, nil
	}
	args, latest := sqldb.Arguments{0}, make([]string, len(groupIDs))
	for i, id := range groupIDs {
		latest[i] = `(SELECT id FROM dead_letters WHERE group_id = ` + args.Bind(id) + ` ORDER BY group_id DESC, id DESC LIMIT 1)`
	}
	// The empty text keeps SQLite from reading a list of one as a subquery.
	return sqldb.QueryAll(ctx, s.db.Reader, scanDeadLetter, selectDeadLetters+`WHERE id IN ('', `+strings.Join(latest, ", ")+`)`, args...)
}

// AssignGroups gives a group to each letter that has none, newest first.
func (s *DeadLetters) AssignGroups(ctx context.Context) error {
	for {
		letters, err := sqldb.QueryAll(ctx, s.db.Reader, scanDeadLetter,
			selectDeadLetters+`WHERE group_id = '' ORDER BY group_id DESC, id DESC LIMIT $2`, 0, sqldb.MaxInList)
		if err != nil || len(letters) == 0 {
			return err
		}
		if err := s.assignGroups(ctx, letters); err != nil {
			return fmt.Errorf("group dead letters: %w", err)
		}
	}
}

func (s *DeadLetters) assignGroups(ctx context.Context, letters []DeadLetter) error {
	type key struct {
		groupID        string
		payloadRemoved bool
	}
	members := map[key][]string{}
	for _, letter := range letters {
		k := key{letter.GroupID(), letter.PayloadRemoved}
		members[k] = append(members[k], letter.ID)
	}
	for k, letterIDs := range members {
		// A letter that has lost its payload since it was read has another reason now, and is read again.
		args := sqldb.Arguments{k.groupID, sqldb.ToFlag(k.payloadRemoved)}
		statement := `UPDATE dead_letters SET group_id = $1 WHERE payload_removed + 0 = $2 AND id IN (` + args.BindAll(letterIDs) + `)`
		if err := sqldb.Exec(ctx, s.db.Writer, statement, args...); err != nil {
			return err
		}
	}
	return nil
}
