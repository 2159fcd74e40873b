package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// recheckAfter is how long a connection is trusted to be alive and on the writer.
	recheckAfter = time.Second
	// recheckTimeout gives up on a server that vanished without closing its connections.
	recheckTimeout = 5 * time.Second
	// readOnlyTransaction is PostgreSQL's error code for a write on a read-only server.
	readOnlyTransaction = "25006"
	// sessionKey is the key of a connection's session among its custom data.
	sessionKey = "session"
)

// ErrReadOnly means that no address in the URL led to a server that takes writes.
var ErrReadOnly = errors.New("the connection is read-only")

// session is what is known of the server behind a connection.
type session struct {
	// pooled is true behind a pooler, where each transaction may run in another of the server's sessions.
	pooled  bool
	checked time.Time
}

func sessionOf(conn *pgconn.PgConn) session {
	known, _ := conn.CustomData()[sessionKey].(session)
	return known
}

// requireWriter refuses a read-only server for reads too: its endpoints may be stale, and a delivery to an endpoint that is not found
// fails for good.
func requireWriter(ctx context.Context, conn *pgconn.PgConn) error {
	results, err := conn.Exec(ctx, `SELECT current_setting('transaction_read_only'), pg_backend_pid()`).ReadAll()
	if err != nil {
		return err
	}
	row := results[0].Rows[0]
	if string(row[0]) == "on" {
		return ErrReadOnly
	}
	// A pooler makes up the process id that it announces, since it has to route cancel requests itself.
	conn.CustomData()[sessionKey] = session{pooled: string(row[1]) != strconv.FormatUint(uint64(conn.PID()), 10), checked: time.Now()}
	return nil
}

// followWriter makes connections go to the server that takes writes, and close once it refuses one.
func followWriter(config *pgx.ConnConfig) {
	config.ValidateConnect = requireWriter
	keepOpen := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		return err.Code != readOnlyTransaction && keepOpen(conn, err)
	}
}

// connector opens connections that suit what is at the other end: the server itself, or a pooler.
type connector struct {
	// url returns the current URL, whose password may have been rotated.
	url func() string
	// longQueries is true for the workloads that search or maintain the log.
	longQueries bool
	// pooled is what the latest connection found. All of a database's connectors share it.
	pooled *atomic.Bool
}

func (connector) Driver() driver.Driver { return stdlib.GetDefaultDriver() }

// Connect connects again if it finds a pooler that it did not expect, because the driver must know beforehand how to send queries.
func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	expected := c.pooled.Load()
	conn, err := c.open(ctx, expected)
	if err != nil {
		return nil, err
	}
	pooled := sessionOf(conn.Conn().PgConn()).pooled
	c.pooled.Store(pooled)
	if pooled && !expected {
		_ = conn.Close()
		if conn, err = c.open(ctx, true); err != nil {
			return nil, err
		}
	}
	given := conn.Conn().Config().RuntimeParams
	if pooled {
		return pooledConn{conn, "BEGIN ISOLATION LEVEL READ COMMITTED;" + c.settings("SET LOCAL", given), c.longQueries}, nil
	}
	if _, err := conn.ExecContext(ctx, c.settings("SET", given), nil); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (c connector) open(ctx context.Context, pooled bool) (*stdlib.Conn, error) {
	url := c.url()
	config, err := parsePostgresURL(url)
	if err != nil {
		return nil, fmt.Errorf("the database's URL: %w", err)
	}
	followWriter(config)
	if pooled && !strings.Contains(url, "default_query_exec_mode") {
		// A statement that was prepared under a name would stay behind in one of the server's sessions.
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if c.longQueries {
		config.BuildContextWatcherHandler = cancelOnServer
	}
	neverPing := func(context.Context, stdlib.ShouldPingParams) bool { return false }
	opened, err := stdlib.GetConnector(*config, stdlib.OptionShouldPing(neverPing), stdlib.OptionResetSession(recheck)).Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := opened.(*stdlib.Conn)
	registerArrays(conn.Conn().TypeMap())
	return conn, nil
}

// recheck replaces the driver's ping before a connection is reused. A connection that only reads would never learn otherwise that its server
// has become read-only.
func recheck(ctx context.Context, conn *pgx.Conn) error {
	if time.Since(sessionOf(conn.PgConn()).checked) < recheckAfter {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, recheckTimeout)
	defer cancel()
	if requireWriter(ctx, conn.PgConn()) != nil {
		return driver.ErrBadConn
	}
	return nil
}
