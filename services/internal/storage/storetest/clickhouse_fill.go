package storetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// ClickHouseClient runs a test's own queries in a database.
func ClickHouseClient(tb testing.TB, databaseURL string) *clickhouse.Client {
	tb.Helper()
	client, err := clickhouse.Open(func() string { return databaseURL }, tlsdial.Files{})
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, client.Close()) })
	return client
}

const (
	base62   = "'0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'"
	ownKSUID = "multiIf(kind = 'owner', scope, kind = 'delivery', substring(id, 5), id)"
	// A tick is one step of a KSUID's fifth character.
	tickDigits, secondsPerTick, ksuidEpoch = 5, "(pow(62, 22) / pow(2, 128))", 1_400_000_000
	// ticksPerCopy keeps the copies of a payload too far apart to be compressed together.
	ticksPerCopy = 31
)

// MultiplyClickHouse makes a log so many times as large, for a benchmark. Each copy of the events and deliveries is four minutes older than
// the last, and has its number after each event id and search key. Charts do not count the copies. A delivery's id must be derived as its event's ref is.
func MultiplyClickHouse(tb testing.TB, databaseURL string, times int) {
	tb.Helper()
	db := ClickHouseClient(tb, databaseURL)
	days, err := clickhouse.QueryAll(tb.Context(), db, (*clickhouse.Row).Text, "SELECT DISTINCT toString(day) FROM log ORDER BY 1", nil)
	require.NoError(tb, err)
	// Oldest first, so that no day has copies yet when it is read.
	for _, day := range days {
		require.NoError(tb, db.Exec(tb.Context(), fmt.Sprintf(copyRows, times, day, secondsPerTick, ksuidEpoch,
			ticksOf(ownKSUID), ticksOf("ref"), ticksAsText("own_ticks"), ticksAsText("ref_ticks"), ticksPerCopy,
			ticksOf("substring("+ownKSUID+", 6)")+" / pow(62, 5) + 0.05"), nil))
	}
}

// An event's meta begins with its id. Of two values of a field, Protobuf takes the last.
const copyRows = `INSERT INTO log (day, kind, scope, bucket, id, slot, version, endpoint, type, status, flags, ref, meta, body)
	WITH %[7]s AS own, %[8]s AS of_ref, concat('-', toString(copy)) AS suffix,
		%[10]s AS fraction,
		concat(substring(meta, 3, reinterpretAsUInt8(substring(meta, 2, 1))), suffix) AS event_id
	SELECT toDate(toDateTime(toUInt32(%[4]d + (own_ticks + fraction) * %[3]s)), 'UTC'), kind,
		multiIf(kind = 'owner', own || substring(scope, 6), kind IN ('event_id', 'search_key'), scope || suffix, scope),
		multiIf(kind IN ('event', 'delivery'), own || substring(bucket, 6), bucket),
		multiIf(kind = 'owner', '', kind = 'delivery', 'dlv_' || own || substring(id, 10), own || substring(id, 6)),
		slot, version, endpoint, type, status, flags, if(ref = '', '', of_ref || substring(ref, 6)),
		if(kind = 'event', concat(meta, char(26, length(event_id)), event_id), meta), body
	FROM (SELECT *, copy, seed_ticks - copy * %[9]d AS own_ticks, greatest(0, seed_ref_ticks - copy * %[9]d) AS ref_ticks
		FROM (SELECT *, %[5]s AS seed_ticks, %[6]s AS seed_ref_ticks FROM log WHERE day = '%[2]s' AND kind NOT IN ('tally', 'type', 'endpoint', 'link')) AS seed
		CROSS JOIN (SELECT toInt64(number) AS copy FROM numbers(1, %[1]d - 1)) AS copies)
	SETTINGS max_block_size = 16384, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 400000000`

func ticksOf(ksuid string) string {
	ticks := "toInt64(0)"
	for i := range tickDigits {
		ticks = fmt.Sprintf("(%s * 62 + toInt64(position(%s, substring(%s, %d, 1))) - 1)", ticks, base62, ksuid, i+1)
	}
	return ticks
}

func ticksAsText(ticks string) string {
	digits := make([]string, tickDigits)
	for i, unit := tickDigits-1, 1; i >= 0; i, unit = i-1, unit*62 {
		digits[i] = fmt.Sprintf("substring(%s, intDiv(%s, %d) %% 62 + 1, 1)", base62, ticks, unit)
	}
	return "concat(" + strings.Join(digits, ", ") + ")"
}
