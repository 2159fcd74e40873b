package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func (c Config) checkClickHouse(ctx context.Context, out *collector) {
	if c.Store == nil || !c.Store.HasClickHouse() {
		return
	}
	var diagnosis clickhouse.Diagnosis
	var schema clickhouse.Schema
	err := c.step(ctx, func(ctx context.Context) (err error) {
		if diagnosis, err = c.Store.ClickHouse.Diagnose(ctx); err == nil {
			checkClickHouseServer(out, diagnosis)
			schema, err = c.Store.ClickHouse.Schema(ctx)
		}
		return err
	})
	if err != nil {
		out.add(Fault, err.Error(), clickHouseFix(err))
		return
	}
	if schema.Usable() {
		out.ok("the schema is at version %d, which this binary works with", schema.Applied)
		checkReplication(out, diagnosis)
	} else if schema.Applied == 0 && c.hadClickHouseTables(ctx) {
		problem, fix, _ := strings.Cut(store.ErrLogTablesGone.Error(), ": ")
		out.add(Fault, problem, fix)
	} else {
		out.add(levelIfAutoFixed(c.Migrates), "the schema is "+schema.Problem(), "run hookferry migrate with --clickhouse-url")
	}
}

func (c Config) hadClickHouseTables(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	location, _ := c.Store.LogLocation.Read(ctx) // checkDatabase reports a failure.
	return location.HasTables
}

func clickHouseFix(err error) string {
	switch {
	case clickhouse.HasCode(err, clickhouse.AuthenticationFailed):
		return "check the user and the password in --clickhouse-url, and that the user may connect from here"
	case clickhouse.HasCode(err, clickhouse.AccessDenied):
		return "GRANT the user what the message names"
	case clickhouse.HasCode(err, clickhouse.ReadOnlyUser):
		return "give the user a profile with readonly = 0, so that it may write and change settings"
	case clickhouse.HasCode(err, clickhouse.NoKeeper):
		return "configure ClickHouse Keeper, or remove cluster from --clickhouse-url"
	}
	return cmp.Or(tlsdial.Advice("clickhouse", err),
		"check that ClickHouse is up, and that --clickhouse-url names its HTTP interface: http on port 8123, or https on 8443")
}

func checkClickHouseServer(out *collector, d clickhouse.Diagnosis) {
	if d.TooOld {
		out.add(Fault, "ClickHouse "+d.Version+" is too old", "upgrade to 24.8 or later")
	} else {
		out.ok("ClickHouse %s answers", d.Version)
	}
	if len(d.MissingGrants) > 0 {
		grants := strings.Join(d.MissingGrants, ", ")
		out.add(Fault, "the user lacks "+grants, "GRANT "+grants+" TO the user")
	}
}

func checkReplication(out *collector, d clickhouse.Diagnosis) {
	const startThem = "start the others, and check their connection to Keeper"
	active := fmt.Sprintf("%d of %d replicas are active", d.ActiveReplicas, d.Replicas)
	switch {
	case !d.Replicated:
		out.ok("the tables are on this one server, and are not replicated")
	case d.ReadOnly:
		out.add(Fault, "this replica is read-only", "restore its connection to Keeper; if Keeper lost its data, run SYSTEM RESTORE REPLICA for each table")
	case 2*d.ActiveReplicas <= d.Replicas:
		out.add(Fault, active+", and a write needs a majority", startThem)
	case d.ActiveReplicas < d.Replicas:
		out.add(Warning, active, startThem)
	case d.Replicas < 3:
		out.add(Warning, active+", so the log waits whenever one is down", "run three replicas")
	default:
		out.ok("%s", active)
	}
}
