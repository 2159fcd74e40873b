package sqllog

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A row is plain, as earlier releases wrote it, or packed. Each value shows its own form, so readers need no setting.
//
// The form follows from the time in the row's id, and not from when it is written. A repeated entry therefore meets its own earlier rows,
// and its attempt is counted once.

// formatMaxAge is how soon writers notice that an operator has changed the table log_format.
const formatMaxAge = time.Minute

// format is how new rows are stored.
type format struct {
	// firstRef and firstDelivery are the lowest ids that are packed.
	firstRef, firstDelivery string
	minCompressed           int
	readAt                  time.Time
}

func (l *Log) currentFormat(ctx context.Context) (*format, error) {
	if known := l.format.Load(); known != nil && time.Since(known.readAt) < formatMaxAge {
		return known, nil
	}
	millis, err := sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64], `SELECT packed_from FROM log_format`)
	if err != nil {
		return nil, fmt.Errorf("read log_format: %w", err)
	}
	from := storage.FromMillis(millis)
	current := &format{firstRef: ids.Ref.Floor(from), firstDelivery: ids.Delivery.Floor(from), minCompressed: minCompressed, readAt: time.Now()}
	if !l.db.IsPostgres() {
		current.minCompressed = minCompressedInSQLite
	}
	l.format.Store(current)
	return current, nil
}

// These begin events.occurred_at if events.data is not the plain payload. An earlier release parses that column before it reads the data,
// so it fails, and does not replay the wrong bytes.
const (
	// packedMark is followed by the nanoseconds from the ref's time, in base 36, or by the whole time if that is too far.
	packedMark  = "@"
	removedMark = "removed "
)

func formatOccurredAt(occurredAt time.Time, ref string, packed bool) string {
	if !packed {
		return occurredAt.Format(time.RFC3339Nano)
	}
	arrivedAt, _ := ids.Ref.Time(ref)
	if offset := occurredAt.Sub(arrivedAt); arrivedAt.Add(offset).Equal(occurredAt) {
		return packedMark + strconv.FormatInt(int64(offset), 36)
	}
	return packedMark + occurredAt.Format(time.RFC3339Nano)
}

func parseOccurredAt(column, ref string) (occurredAt time.Time, removed bool, err error) {
	column, removed = strings.CutPrefix(column, removedMark)
	column, packed := strings.CutPrefix(column, packedMark)
	if !packed || strings.Contains(column, ":") {
		occurredAt, err = time.Parse(time.RFC3339Nano, column)
		return occurredAt, removed, err
	}
	arrivedAt, _ := ids.Ref.Time(ref)
	offset, err := strconv.ParseInt(column, 36, 64)
	return arrivedAt.Add(time.Duration(offset)), removed, err
}
