package clickhouse

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	maxReadMemory = 1 << 30
	maxJobMemory  = 4 << 30
	// maxThreads keeps a few searches from taking all the cores that inserts and merges need.
	maxThreads = 4
)

// commonSettings are sent with every request, whatever the user's profile says. Tables that are not replicated ignore those for replicas.
func commonSettings(ctx context.Context) url.Values {
	settings := url.Values{
		// The server holds the response back until it is whole, so that a late error still sets the status.
		"wait_end_of_query":  {"1"},
		"max_execution_time": {"0"},
		"max_memory_usage":   {strconv.Itoa(maxJobMemory)},
		"max_threads":        {strconv.Itoa(maxThreads)},
	}
	if deadline, ok := ctx.Deadline(); ok {
		// It ends a moment after the context, whose error callers know.
		settings.Set("max_execution_time", strconv.Itoa(int(max(0, time.Until(deadline))/time.Second)+2))
	}
	if storage.CallerOf(ctx).Workload == storage.Reads {
		settings.Set("max_memory_usage", strconv.Itoa(maxReadMemory))
	} else {
		// What decides whether to send must see every acknowledged write. A page may lag, as the log itself does.
		settings.Set("select_sequential_consistency", "1")
	}
	return settings
}

func readSettings(ctx context.Context, oldServer bool) url.Values {
	settings := commonSettings(ctx)
	if !oldServer {
		// Newer releases open each part before they consult its skip index, which makes a search that finds little several times as slow.
		settings.Set("use_skip_indexes_on_data_read", "0")
	}
	// A query with a limit would otherwise read ahead in every part.
	settings.Set("read_in_order_use_buffering", "0")
	// Only a read-only query is cancelled when its client hangs up.
	settings.Set("readonly", "2")
	settings.Set("cancel_http_readonly_queries_on_client_close", "1")
	return settings
}

func writeSettings(ctx context.Context) url.Values {
	settings := commonSettings(ctx)
	for name, value := range map[string]string{
		// Callers batch, and commit their offsets on the response.
		"async_insert": "0",
		// A majority of replicas has the rows. Sequential consistency needs such inserts to take turns.
		"insert_quorum": "auto", "insert_quorum_parallel": "0", "insert_quorum_timeout": "20000",
		// Callers leave out the rows that a merge would.
		"optimize_on_insert": "0",
		// Producers choose their events' times, so one batch may span any number of days.
		"max_partitions_per_insert_block": "0",
		// A job that has fallen far behind spills to disk, and does not fail for good.
		"max_bytes_before_external_group_by": strconv.Itoa(maxJobMemory / 4),
		// By default a delete waits for every replica, even one that is down.
		"lightweight_deletes_sync": "1",
		// Allows a subquery in a mutation of a replicated table.
		"allow_nondeterministic_mutations": "1",
		// By default the server refuses to drop a partition of over 50 GB.
		"max_partition_size_to_drop": "0",
	} {
		settings.Set(name, value)
	}
	return settings
}
