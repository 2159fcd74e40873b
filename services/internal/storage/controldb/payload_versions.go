package controldb

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// VersionsInUseError counts, by name, the endpoints on payload versions that the config file does not list.
type VersionsInUseError map[string]int64

func (e VersionsInUseError) Error() string {
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		counts = append(counts, fmt.Sprintf("%d on %s", e[name], name))
	}
	return "endpoints are on payload versions that the config file does not list: " + strings.Join(counts, ", ")
}

// VersionsRemedy is what to do about a VersionsInUseError.
const VersionsRemedy = "list those in payload_versions again; to remove or rename a version, first move its endpoints, " +
	"which hookferry endpoints --payload-version lists; to stop using versions, first start with only one listed"

// CheckVersions returns a VersionsInUseError unless every endpoint would keep its payload version under these names, oldest first.
func (s *Endpoints) CheckVersions(ctx context.Context, names []string) error {
	_, err := checkVersions(ctx, s.db.Reader, names)
	return err
}

// checkVersions also returns the names that were adopted last.
func checkVersions(ctx context.Context, db sqldb.Querier, names []string) (adopted []string, _ error) {
	stored, err := sqldb.QueryOne(ctx, db, sqldb.ScanValue[string], `SELECT names FROM payload_versions`)
	if err != nil {
		return nil, err
	}
	adopted = strings.Fields(stored)
	// With one version, events are sent as they are published, just as with none.
	if len(names) == 0 && len(adopted) == 1 {
		names = adopted
	}
	type use struct {
		name      string
		endpoints int64
	}
	uses, err := sqldb.QueryAll(ctx, db, sqldb.ScanFields(func(u *use) []any { return []any{&u.name, &u.endpoints} }),
		`SELECT coalesce(nullif(payload_version, ''), $1), count(*) FROM `+endpointsWithShapes+`WHERE deleted_at = 0 AND tenant <> $2 GROUP BY 1`,
		oldestOf(adopted), notice.Tenant)
	if err != nil {
		return nil, err
	}
	unlisted := VersionsInUseError{}
	for _, u := range uses {
		if u.name != "" && !slices.Contains(names, u.name) {
			unlisted[u.name] = u.endpoints
		}
	}
	if len(unlisted) > 0 {
		return nil, unlisted
	}
	return adopted, nil
}

func oldestOf(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[0]
}

// AdoptVersions is CheckVersions for a process that goes on to use the names. It records them, and keeps each endpoint on its version if
// another becomes the oldest.
func (s *Endpoints) AdoptVersions(ctx context.Context, names []string) error {
	if adopted, err := checkVersions(ctx, s.db.Reader, names); err != nil || slices.Equal(adopted, names) {
		return err
	}
	return withNextRevision(ctx, s.db, func(tx *sql.Tx, _ int64) error {
		adopted, err := checkVersions(ctx, tx, names)
		switch oldest := oldestOf(adopted); {
		case err != nil:
			return err
		case len(names) == 0:
			err = sqldb.Exec(ctx, tx, `UPDATE endpoint_shapes SET payload_version = ''`)
		case oldest != "" && oldest != names[0]:
			err = sqldb.Exec(ctx, tx, `INSERT INTO endpoint_shapes (endpoint_id, payload_version, transform)
				SELECT id, $1, '' FROM endpoints WHERE deleted_at = 0 AND tenant <> $2
				ON CONFLICT (endpoint_id) DO UPDATE SET payload_version = excluded.payload_version WHERE endpoint_shapes.payload_version = ''`,
				oldest, notice.Tenant)
		}
		if err != nil {
			return err
		}
		return sqldb.Exec(ctx, tx, `UPDATE payload_versions SET names = $1`, strings.Join(names, " "))
	})
}
