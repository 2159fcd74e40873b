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
	"which hookferry endpoints --payload-version lists"

// CheckVersions returns a VersionsInUseError unless every endpoint would keep its payload version under these names, oldest first.
func (s *Endpoints) CheckVersions(ctx context.Context, names []string) error {
	_, err := checkVersions(ctx, s.db.Reader, names)
	return err
}

// checkVersions also returns the version that the endpoints which name none have been on.
func checkVersions(ctx context.Context, db sqldb.Querier, names []string) (oldest string, err error) {
	if oldest, err = sqldb.QueryOne(ctx, db, sqldb.ScanValue[string], `SELECT name FROM oldest_payload_version`); err != nil {
		return "", err
	}
	type use struct {
		name      string
		endpoints int64
	}
	uses, err := sqldb.QueryAll(ctx, db, sqldb.ScanFields(func(u *use) []any { return []any{&u.name, &u.endpoints} }),
		`SELECT coalesce(nullif(payload_version, ''), $1), count(*) FROM `+endpointsWithShapes+`WHERE deleted_at = 0 AND tenant <> $2 GROUP BY 1`,
		oldest, notice.Tenant)
	if err != nil {
		return "", err
	}
	unlisted := VersionsInUseError{}
	for _, u := range uses {
		// Without versions, events are sent as they are published, and that is what the oldest version gets.
		if u.name != "" && !slices.Contains(names, u.name) && (len(names) > 0 || u.name != oldest) {
			unlisted[u.name] = u.endpoints
		}
	}
	if len(unlisted) > 0 {
		return oldest, unlisted
	}
	return oldest, nil
}

// AdoptVersions is CheckVersions for a process that goes on to use the names. It records which is the oldest, and keeps each endpoint on
// its version if that changes.
func (s *Endpoints) AdoptVersions(ctx context.Context, names []string) error {
	newOldest := ""
	if len(names) > 0 {
		newOldest = names[0]
	}
	if oldest, err := checkVersions(ctx, s.db.Reader, names); err != nil || oldest == newOldest {
		return err
	}
	return withNextRevision(ctx, s.db, func(tx *sql.Tx, _ int64) error {
		oldest, err := checkVersions(ctx, tx, names)
		switch {
		case err != nil || oldest == newOldest:
			return err
		case newOldest == "":
			err = sqldb.Exec(ctx, tx, `UPDATE endpoint_shapes SET payload_version = ''`)
		case oldest != "":
			err = sqldb.Exec(ctx, tx, `INSERT INTO endpoint_shapes (endpoint_id, payload_version, transform)
				SELECT id, $1, '' FROM endpoints WHERE deleted_at = 0 AND tenant <> $2
				ON CONFLICT (endpoint_id) DO UPDATE SET payload_version = excluded.payload_version WHERE endpoint_shapes.payload_version = ''`,
				oldest, notice.Tenant)
		}
		if err != nil {
			return err
		}
		return sqldb.Exec(ctx, tx, `UPDATE oldest_payload_version SET name = $1`, newOldest)
	})
}
