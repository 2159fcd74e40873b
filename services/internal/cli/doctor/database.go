package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const ownTheTables = "connect as the role that owns the tables, and run hookferry migrate as that role too"

// adviceByCode goes by PostgreSQL's error codes.
var adviceByCode = map[string]string{
	"28P01": "check the user and the password in --database-url",
	"28000": "check the user in --database-url, and that pg_hba.conf admits it from here",
	"3D000": "create the database, or correct its name in --database-url",
	"42501": ownTheTables,
	"53300": "raise max_connections: each process takes up to 10",
}

func (n *notes) databaseFault(err error) {
	mend := "check the address and sslmode in --database-url, and that PostgreSQL is up"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && adviceByCode[refusal.Code] != "" {
		mend = adviceByCode[refusal.Code]
	}
	n.add(Fault, err.Error(), mend)
}

func (c Config) checkDatabase(ctx context.Context, n *notes) {
	if c.Store == nil {
		return
	}
	var standing sqldb.Privileges
	var schema sqldb.Schema
	err := c.step(ctx, func(ctx context.Context) (err error) {
		if standing, err = c.Store.Privileges(ctx); err == nil {
			judgeStanding(n, standing)
			schema, err = c.Store.Schema(ctx)
		}
		return err
	})
	if err != nil {
		n.databaseFault(err)
		return
	}
	c.judgeSchema(n, schema)
	if !schema.Usable() {
		return
	}
	for _, check := range []func(context.Context, *notes) error{c.checkProfiles, c.checkStoredKeys} {
		if err := c.step(ctx, func(ctx context.Context) error { return check(ctx, n) }); err != nil {
			n.databaseFault(err)
		}
	}
}

func judgeStanding(n *notes, standing sqldb.Privileges) {
	n.ok("PostgreSQL %s answers", standing.Version)
	if standing.ReadOnly {
		n.add(Fault, "the connection is read-only", "give the primary in --database-url")
	}
	if !standing.MayCreate {
		n.add(Fault, "the role may not create tables, which migrations and each day's partitions need", "GRANT CREATE ON SCHEMA public TO the role")
	}
	if len(standing.ForeignTables) > 0 {
		n.add(Fault, "the role cannot add or drop partitions of tables that it does not own: "+list(standing.ForeignTables), ownTheTables)
	}
}

func (c Config) judgeSchema(n *notes, schema sqldb.Schema) {
	n.subject = "schema"
	switch {
	case !schema.Usable():
		n.add(mendedAtStart(c.Migrates), fmt.Sprintf("at version %d, and this binary needs %d", schema.Applied, schema.Wanted), "run hookferry migrate")
	case schema.Applied > schema.Wanted:
		n.ok("at version %d, ahead of this binary's %d, which works with it", schema.Applied, schema.Wanted)
	default:
		n.ok("up to date, at version %d", schema.Applied)
	}
}

func (c Config) checkProfiles(ctx context.Context, n *notes) error {
	n.subject = "profiles"
	named, err := c.Store.Endpoints.ProfilesInUse(ctx)
	known := c.Kafka.Profiles.Names()
	if gone := slices.DeleteFunc(named, func(name string) bool { return slices.Contains(known, name) }); len(gone) > 0 {
		n.add(Warning, fmt.Sprintf("endpoints are sent under %s, because their own profiles are left out: %s", c.Kafka.Profiles.Default().Name, list(gone)),
			"add them to --profiles or the config file, or move the endpoints to another")
	}
	return err
}
