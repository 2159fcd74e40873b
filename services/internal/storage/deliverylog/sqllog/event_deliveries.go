package sqllog

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// maxClockSkew is more than a delivery's time can be before its event's. That happens when a producer's clock is ahead, and the event is
// replayed at once.
const maxClockSkew = day

// ofEvents is the condition that a delivery, named d, belongs to one of the events. It lets PostgreSQL skip the days before them.
func (l *Log) ofEvents(args *sqldb.Arguments, refs []string) string {
	oldest, _ := ids.Ref.Time(slices.Min(refs))
	return l.dialect.among(args, "d.event_ref", refs) + l.dialect.skipDaysBefore(args, "d.id", ids.Delivery.Floor(oldest.Add(-maxClockSkew)))
}

// refsBelow returns a ref that is above those of all deliveries before an id.
func refsBelow(deliveryID string) string {
	if createdAt, ok := ids.Delivery.Time(deliveryID); ok {
		return ids.Ref.Floor(createdAt.Add(maxClockSkew))
	}
	return storage.AfterAllIDs
}
