package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// OpenPostgres validates the URL. It does not connect until the first query.
func OpenPostgres(databaseURL string) (*DB, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr
	}
	if err != nil {
		// The library's message can quote the password.
		return nil, errors.New("must be like postgres://user:password@host:5432/hookferry, with valid options such as sslmode")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	all := openPools(Querier.QueryContext, func(workload storage.Workload) *sql.DB {
		own := *config
		if workload == storage.Reads || workload == storage.Jobs || workload == storage.Searches {
			own.BuildContextWatcherHandler = cancelOnServer
		}
		return stdlib.OpenDB(own, stdlib.OptionAfterConnect(prepareConnection))
	})
	return &DB{all, all, postgres{all}}, nil
}

// cancelOnServer keeps a cancelled query's connection busy until the server has stopped the query. By default the driver drops the
// connection and cancels afterwards, and the pool could start the next slow query meanwhile. statement_timeout is no alternative: a pooler
// in transaction mode would leak it to other workloads.
func cancelOnServer(conn *pgconn.PgConn) ctxwatch.Handler {
	return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: time.Second}
}

type postgres struct{ pools *pools }

func (p postgres) migrator() (*goose.Provider, error) {
	// Replicas that start together take turns, asking each second for up to ten minutes.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return nil, err
	}
	return newMigrator(goose.DialectPostgres, "postgres", p.pools.byWorkload[storage.Deliveries], goose.WithSessionLocker(locker))
}

func (postgres) insertAll(ctx context.Context, tx *sql.Tx, rows Insertion) error {
	var args Arguments
	arrays := make([]string, len(rows.Columns))
	for i, c := range rows.Columns {
		array := c.array()
		arrays[i] = args.Bind(array) + arrayCast(array)
	}
	statement := rows.statement("SELECT * FROM unnest(" + strings.Join(arrays, ", ") + ")")
	if rows.OnNew == nil {
		return Exec(ctx, tx, statement, args...)
	}
	added, err := QueryAll(ctx, tx, ScanValue[string], statement+" RETURNING "+rows.OnNew.KeySQL, args...)
	if err != nil {
		return err
	}
	slices.Sort(added)
	for row := range rows.count() {
		if _, isNew := slices.BinarySearch(added, rows.OnNew.Key(row)); isNew {
			rows.OnNew.Inserted(row)
		}
	}
	return nil
}

func prepareConnection(ctx context.Context, connection *pgx.Conn) error {
	presizeBlobs(connection.TypeMap())
	// With a month of partitions, PostgreSQL overestimates a lookup so far that
	// it compiles for seconds what runs in a millisecond.
	_, err := connection.Exec(ctx, "SET jit = off")
	return err
}

func arrayCast(array any) string {
	switch array.(type) {
	case []string:
		return "::text[]"
	case []int64:
		return "::bigint[]"
	default:
		return "::bytea[]"
	}
}

// Privileges is what the connection's role can do in a PostgreSQL database.
type Privileges struct {
	Version  string
	ReadOnly bool
	// MayCreate is needed for migrations, and for each day's partitions.
	MayCreate bool
	// UnownedTables are the partitioned tables whose partitions the role cannot change, since it does not own them.
	UnownedTables []string
}

// Privileges reads the role's privileges, given the names of the partitioned tables. It is for PostgreSQL only.
func (db *DB) Privileges(ctx context.Context, partitioned []string) (privileges Privileges, err error) {
	scan := ScanFields(func(found *Privileges) []any { return []any{&found.Version, &found.ReadOnly, &found.MayCreate} })
	privileges, err = QueryOne(ctx, db.Reader, scan, `SELECT current_setting('server_version'), current_setting('transaction_read_only') = 'on',
		COALESCE(has_schema_privilege(current_schema(), 'CREATE'), false)`)
	if err != nil {
		return privileges, err
	}
	privileges.UnownedTables, err = QueryAll(ctx, db.Reader, ScanValue[string], `SELECT relname::text FROM pg_class
		WHERE relname = ANY($1::text[]) AND pg_table_is_visible(oid) AND NOT pg_has_role(relowner, 'USAGE') ORDER BY 1`, partitioned)
	return privileges, err
}
