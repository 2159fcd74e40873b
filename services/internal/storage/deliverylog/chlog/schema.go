package chlog

import "github.com/hookferry/hookferry/services/internal/storage/clickhouse"

// migrations has the schema's versions, from 1. A released one is never changed, and a new one only adds.
var migrations = []clickhouse.Migration{
	func(t clickhouse.Topology) []string {
		return []string{t.Create(logTable), t.Create(rollupsTable), t.Create(progressTable)}
	},
}

// partitionDay is the day with which a row expires: its own, unless Expire has kept it for a later one.
// The server knows each part's range of both columns. So a condition on day spares a query the other parts, each of which would cost a read.
const partitionDay = "greatest(day, kept_for)"

// logTable has rows of several kinds, which row.go describes.
var logTable = clickhouse.Table{
	Name: "log",
	Columns: `
		day Date CODEC(LZ4),
		kept_for Date CODEC(LZ4),
		kind Enum8('event' = 1, 'delivery' = 2, 'link' = 3, 'type' = 4, 'owner' = 5, 'endpoint' = 6, 'event_id' = 7, 'search_key' = 8, 'tally' = 9) CODEC(LZ4),
		scope String CODEC(ZSTD(1)),
		bucket String CODEC(ZSTD(1)),
		id String CODEC(ZSTD(1)),
		slot UInt32 CODEC(LZ4),
		version UInt64 CODEC(LZ4),
		written DateTime DEFAULT now() CODEC(LZ4),
		endpoint LowCardinality(String) CODEC(LZ4),
		type LowCardinality(String) CODEC(LZ4),
		status UInt8 CODEC(LZ4),
		flags UInt8 CODEC(LZ4),
		ref String CODEC(ZSTD(1)),
		meta String CODEC(ZSTD(1)),
		body String CODEC(ZSTD(1)),
		attempts Array(UInt64) CODEC(LZ4),
		INDEX filters (endpoint, type, status, flags) TYPE set(4096) GRANULARITY 16,
		INDEX recent written TYPE minmax GRANULARITY 16`,
	// Small granules make a lookup cheap. Small parts make it cheap to rewrite the one that holds a removed payload.
	// A flood's inserts stay compact parts, which have few files to sync.
	// By default the server acknowledges an insert, and deletes what it has merged, before the new part is on disk.
	Layout: `PARTITION BY ` + partitionDay + ` ORDER BY (kind, scope, bucket, id, slot)
		SETTINGS index_granularity = 2048, index_granularity_bytes = 2097152, max_bytes_to_merge_at_max_space_in_pool = 4294967296,
			min_bytes_for_wide_part = 67108864, ` + durable,
}

// Rows are safe to repeat, and a repeated removal must be dated anew. A replicated table would skip a batch that it has seen. That is turned off
// here, because the setting that does it for a query differs between releases.
const durable = `fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, old_parts_lifetime = 30,
	replicated_deduplication_window = 0`

// rollupsTable has the totals of minutes and hours. Times are in Unix milliseconds, and span is in seconds.
var rollupsTable = clickhouse.Table{
	Name: "rollups",
	Columns: `span Int64, endpoint String, start Int64, delivered Int64, failed Int64, duration Int64, max_duration Int64,
		delivered_at Int64, failed_at Int64, filter_error_id String, version UInt64`,
	Layout: `PARTITION BY (span, intDiv(start, 86400000)) ORDER BY (span, endpoint, start) SETTINGS index_granularity = 2048, ` + durable,
}

// progressTable has how far each maintenance task has come. version is the server's time when its last run began.
var progressTable = clickhouse.Table{Name: "progress", Columns: "task String, detail String, version UInt64", Layout: "ORDER BY task"}
