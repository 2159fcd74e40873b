package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	ownTheTables      = "connect as the role that owns the tables, and run hookferry migrate as that role too"
	noNamedStatements = "the pooler does not keep prepared statements: set default_query_exec_mode=cache_describe in --database-url"
)

// fixByCode maps PostgreSQL's error codes to fixes.
var fixByCode = map[string]string{
	"28P01": "check the user and the password in --database-url",
	"28000": "check the user in --database-url, and that pg_hba.conf admits it from here",
	"3D000": "create the database, or correct its name in --database-url",
	"42501": ownTheTables,
	"42704": "remove from --database-url the option that PostgreSQL does not know",
	"53300": "raise max_connections: each process takes up to 24",
	"08P01": "the pooler refused: give it pool_mode transaction or session, and room in max_client_conn; " +
		"if it names a startup parameter, remove that from --database-url and use ALTER ROLE … SET instead",
	"42P05": noNamedStatements,
	"26000": noNamedStatements,
}

func (out *collector) databaseFault(err error) {
	if missing, ok := errors.AsType[*sqldb.MissingTablesError](err); ok {
		out.add(Fault, missing.Problem(), missing.Fix)
		return
	}
	if errors.Is(err, sqldb.ErrReadOnly) {
		out.add(Fault, sqldb.ErrReadOnly.Error(),
			"give the writer's address in --database-url, or those of all nodes; if this is the writer, check its disk and default_transaction_read_only")
		return
	}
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
	for _, check := range []func(context.Context, *collector) error{c.checkLogLocation, c.checkProfiles, c.checkVersions, c.checkStoredKeys} {
		if err := c.step(ctx, func(ctx context.Context) error { return check(ctx, out) }); err != nil {
			out.databaseFault(err)
		}
	}
}

func checkPrivileges(out *collector, privileges sqldb.Privileges) {
	if privileges.Pooled {
		out.ok("PostgreSQL %s answers through a pooler", privileges.Version)
	} else {
		out.ok("PostgreSQL %s answers", privileges.Version)
	}
	if !privileges.MayCreate {
		out.add(Fault, "the role may not create tables, which migrations and each day's partitions need", "GRANT CREATE ON SCHEMA public TO the role")
	}
	if len(privileges.UnownedTables) > 0 {
		out.add(Fault, "the role cannot add or drop partitions of tables that it does not own: "+list(privileges.UnownedTables), ownTheTables)
	}
	if len(privileges.OtherWriters) > 0 {
		out.add(Warning, "other roles may write to the tables, and so give themselves an admin key: "+strings.Join(privileges.OtherWriters, ", "),
			"REVOKE their privileges on the tables and their default privileges, or give Hookferry a role and a schema of its own")
	}
}

func (c Config) checkSchema(out *collector, schema sqldb.Schema) {
	out.subject = "schema"
	switch {
	case schema.LacksLog:
		out.add(levelIfAutoFixed(c.Migrates), schema.Problem(), "run hookferry migrate, and then hookferry repair rebuild")
	case !schema.Usable():
		out.add(levelIfAutoFixed(c.Migrates), schema.Problem(), "run hookferry migrate")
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

func (c Config) checkVersions(ctx context.Context, out *collector) error {
	out.subject = "versions"
	err := c.Store.Endpoints.CheckVersions(ctx, c.PayloadVersions)
	if unlisted, ok := errors.AsType[controldb.VersionsInUseError](err); ok {
		out.add(Fault, unlisted.Error(), controldb.VersionsRemedy)
		return nil
	}
	return err
}
