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

// fixByCode maps PostgreSQL's error codes to fixes.
var fixByCode = map[string]string{
	"28P01": "check the user and the password in --database-url",
	"28000": "check the user in --database-url, and that pg_hba.conf admits it from here",
	"3D000": "create the database, or correct its name in --database-url",
	"42501": ownTheTables,
	"53300": "raise max_connections: each process takes up to 10",
}

func (out *collector) databaseFault(err error) {
	fix := "check the address and sslmode in --database-url, and that PostgreSQL is up"
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && fixByCode[pgErr.Code] != "" {
		fix = fixByCode[pgErr.Code]
	}
	out.add(Fault, err.Error(), fix)
}

func (c Config) checkDatabase(ctx context.Context, out *collector) {
	if c.Store == nil {
		return
	}
	var privileges sqldb.Privileges
	var schema sqldb.Schema
	err := c.step(ctx, func(ctx context.Context) (err error) {
		if privileges, err = c.Store.Privileges(ctx); err == nil {
			checkPrivileges(out, privileges)
			schema, err = c.Store.Schema(ctx)
		}
		return err
	})
	if err != nil {
		out.databaseFault(err)
		return
	}
	c.checkSchema(out, schema)
	if !schema.Usable() {
		return
	}
	for _, check := range []func(context.Context, *collector) error{c.checkProfiles, c.checkStoredKeys} {
		if err := c.step(ctx, func(ctx context.Context) error { return check(ctx, out) }); err != nil {
			out.databaseFault(err)
		}
	}
}

func checkPrivileges(out *collector, privileges sqldb.Privileges) {
	out.ok("PostgreSQL %s answers", privileges.Version)
	if privileges.ReadOnly {
		out.add(Fault, "the connection is read-only", "give the primary in --database-url")
	}
	if !privileges.MayCreate {
		out.add(Fault, "the role may not create tables, which migrations and each day's partitions need", "GRANT CREATE ON SCHEMA public TO the role")
	}
	if len(privileges.UnownedTables) > 0 {
		out.add(Fault, "the role cannot add or drop partitions of tables that it does not own: "+list(privileges.UnownedTables), ownTheTables)
	}
}

func (c Config) checkSchema(out *collector, schema sqldb.Schema) {
	out.subject = "schema"
	switch {
	case !schema.Usable():
		out.add(levelIfAutoFixed(c.Migrates), fmt.Sprintf("at version %d, and this binary needs %d", schema.Applied, schema.Wanted), "run hookferry migrate")
	case schema.Applied > schema.Wanted:
		out.ok("at version %d, ahead of this binary's %d, which works with it", schema.Applied, schema.Wanted)
	default:
		out.ok("up to date, at version %d", schema.Applied)
	}
}

func (c Config) checkProfiles(ctx context.Context, out *collector) error {
	out.subject = "profiles"
	named, err := c.Store.Endpoints.ProfilesInUse(ctx)
	known := c.Kafka.Profiles.Names()
	if gone := slices.DeleteFunc(named, func(name string) bool { return slices.Contains(known, name) }); len(gone) > 0 {
		out.add(Warning, fmt.Sprintf("endpoints are sent under %s, because their own profiles are left out: %s", c.Kafka.Profiles.Default().Name, list(gone)),
			"add them to --profiles or the config file, or move the endpoints to another")
	}
	return err
}
