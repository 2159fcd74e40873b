package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/pressly/goose/v3"

	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	// connectionLifetime makes busy connections follow a name that is pointed at another server.
	connectionLifetime = 5 * time.Minute
	// cancelTimeout is how long the server gets to stop a query.
	cancelTimeout = time.Second
)

// libpqOptions tune psql's own side of a connection, and do not make it safer. The driver would send them to the server, which refuses them.
var libpqOptions = []string{
	"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "gssencmode", "gsslib", "sslcompression",
	"fallback_application_name", "load_balance_hosts",
}

// OpenPostgres validates the URL. It does not connect until the first query, and asks for the URL again for each connection.
func OpenPostgres(databaseURL func() string) (*DB, error) {
	if _, err := parsePostgresURL(databaseURL()); err != nil {
		return nil, err
	}
	base := connector{url: databaseURL, pooled: new(atomic.Bool)}
	all := openPools(Querier.QueryContext, func(workload storage.Workload) *sql.DB {
		own := base
		own.longQueries = workload == storage.Reads || workload == storage.Jobs || workload == storage.Searches
		pool := sql.OpenDB(own)
		pool.SetConnMaxLifetime(connectionLifetime)
		return pool
	})
	return &DB{all, all, postgres{all, base}}, nil
}

// parsePostgresURL also reads the certificates that the URL names.
func parsePostgresURL(databaseURL string) (*pgx.ConnConfig, error) {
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
	if config.RuntimeParams["gssencmode"] == "require" {
		return nil, errors.New("gssencmode=require is not supported: encrypt with sslmode=verify-full")
	}
	for _, name := range libpqOptions {
		delete(config.RuntimeParams, name)
	}
	return config, nil
}

// cancelOnServer keeps a cancelled query's connection busy until the server has stopped the query. By default the driver drops the
// connection and cancels afterwards, and the pool could start the next slow query meanwhile.
func cancelOnServer(conn *pgconn.PgConn) ctxwatch.Handler {
	return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelTimeout}
}

type postgres struct {
	pools     *pools
	connector connector
}

func (p postgres) migrator() (*goose.Provider, error) {
	return newMigrator(goose.DialectPostgres, "postgres", p.pools.byWorkload[storage.Deliveries])
}

func (postgres) insertAll(ctx context.Context, tx *sql.Tx, rows Insertion) error {
	return upsert(ctx, tx, rows, rows.all())
}

// upsert writes some of the rows in one statement.
func upsert(ctx context.Context, tx *sql.Tx, rows Insertion, which []int) error {
	if len(which) == 0 {
		return nil
	}
	var args Arguments
	arrays := make([]string, len(rows.Columns))
	for i, c := range rows.Columns {
		array := c.array(which)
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
	for _, row := range which {
		if _, isNew := slices.BinarySearch(added, rows.OnNew.Key(row)); isNew {
			rows.OnNew.Inserted(row)
		}
	}
	return nil
}

func arrayCast(array any) string {
	switch array.(type) {
	case []string:
		return "::text[]"
	case []int16:
		return "::smallint[]"
	case []int32:
		return "::integer[]"
	case []int64:
		return "::bigint[]"
	default:
		return "::bytea[]"
	}
}
