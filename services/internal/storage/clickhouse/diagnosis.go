package clickhouse

import (
	"bytes"
	"context"
	"fmt"
	"slices"
)

// oldestVersion is the oldest release whose features and settings the queries keep to.
var oldestVersion = []int{24, 8}

// Diagnosis is what an operator should know about the server.
type Diagnosis struct {
	Version string
	// TooOld is true before 24.8.
	TooOld bool
	// Replicated is about the table that was asked for. The next three are set only if it is true.
	Replicated bool
	// ReadOnly means that this replica has lost Keeper.
	ReadOnly                 bool
	Replicas, ActiveReplicas int64
	// MissingGrants has what follows GRANT, such as "INSERT ON hookferry.*".
	MissingGrants []string
}

// Ping checks that the server answers and takes the login. It needs no database.
func (c *Client) Ping(ctx context.Context) error {
	return c.query(ctx, systemDatabase, "SELECT 1", nil, func(row *Row) { row.Bool() })
}

// Diagnose reads the server's version, the user's rights and the state of a table's replicas. It changes nothing.
func (c *Client) Diagnose(ctx context.Context, table string) (d Diagnosis, err error) {
	if err := c.query(ctx, systemDatabase, "SELECT version()", nil, func(row *Row) { d.Version = row.Text() }); err != nil {
		return d, err
	}
	var major, minor int
	_, _ = fmt.Sscanf(d.Version, "%d.%d", &major, &minor) // Any other text counts as too old.
	d.TooOld = slices.Compare([]int{major, minor}, oldestVersion) < 0
	if d.MissingGrants, err = c.missingGrants(ctx); err != nil {
		return d, err
	}
	var args Arguments
	query := "SELECT toBool(is_readonly), toInt64(total_replicas), toInt64(active_replicas) FROM system.replicas WHERE database = " +
		args.String(c.address.database) + " AND table = " + args.String(table)
	err = c.query(ctx, systemDatabase, query, args, func(row *Row) {
		d.Replicated, d.ReadOnly, d.Replicas, d.ActiveReplicas = true, row.Bool(), row.Int(), row.Int()
	})
	if HasCode(err, AccessDenied) {
		d.MissingGrants, err = append(d.MissingGrants, "SELECT ON system.replicas"), nil
	}
	return d, err
}

// syntaxError is what a server before 24.12 makes of CHECK GRANT.
const syntaxError = 62

// missingGrants finds none on a server that cannot tell.
func (c *Client) missingGrants(ctx context.Context) (missing []string, _ error) {
	needed := []string{"SELECT ON system.parts", "SELECT ON system.mutations"}
	for _, right := range []string{"SELECT", "INSERT", "ALTER UPDATE", "ALTER DELETE", "CREATE TABLE"} {
		needed = append(needed, right+" ON `"+c.address.database+"`.*")
	}
	if c.address.cluster != "" {
		needed = append(needed, "CLUSTER ON *.*")
	}
	// A read-only query has no right to write, whatever the user's grants.
	settings := readSettings(ctx, true)
	settings.Del("readonly")
	for _, grant := range needed {
		granted, err := c.send(ctx, asForm(systemDatabase, settings, "CHECK GRANT "+grant, nil))
		if HasCode(err, syntaxError) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if !bytes.Equal(granted, []byte{1}) {
			missing = append(missing, grant)
		}
	}
	return missing, nil
}
