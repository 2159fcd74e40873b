package fanout

import (
	"cmp"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// acceptedEvent is an event with its defaults filled in, and the record it came from.
type acceptedEvent struct {
	*hookferryv1.Event
	source *kgo.Record
	// original, if set, is read in place of source, which is a republished dead letter that has no value.
	original *kgo.Record
	// origin says which of the topic's sources made the event.
	origin source.Origin
	// names are what that source finds in a record that it refuses.
	names source.Names
	// arrivedAt is the time in the ids of the event's log entry and deliveries.
	arrivedAt time.Time
	// validated says that it has passed its type's schema.
	validated bool
	// isCopy says that it is one tenant's copy of an event for a list or for all.
	isCopy bool
	// ofBroadcast says that it is a copy of an event for all, and mustOverflow that it is one beyond the long lists' budget.
	ofBroadcast, mustOverflow bool
	// copiedTo has, by name, the tenants that have their copy of a broadcast already.
	copiedTo []string
}

// parseResult is an event, or why there is none.
type parseResult struct {
	acceptedEvent
	err error
}

// accept parses a record as one of its origins, and gives the same event each time. On an error, only the Event field is unset.
func (f *fanout) accept(record *kgo.Record, origin source.Origin, arrivedAt time.Time) (acceptedEvent, error) {
	e := acceptedEvent{source: record, origin: origin, arrivedAt: arrivedAt}
	err := f.parse(&e)
	return e, err
}

// parse sets e.Event.
func (f *fanout) parse(e *acceptedEvent) (err error) {
	if e.Event, err = f.reader.Read(cmp.Or(e.original, e.source), e.origin); err != nil {
		return err
	}
	if e.GetId() == "" && e.source.Topic == f.reader.Events {
		if letterID := topics.RepublishedFrom(e.source.Headers); letterID != "" {
			e.Id = topics.RepublishedEventID(letterID)
		}
	}
	if e.GetId() == "" {
		e.Id = ids.Event.Derive(e.source.Timestamp, e.source.Offset, e.source.Topic, e.place())
	}
	if e.GetOccurredAt() == nil {
		e.OccurredAt = timestamppb.New(defaultTime(e.source, e.arrivedAt))
	}
	return nil
}

// validate checks the event's version, and its data against its type's schema. It is separate from accept because it is costly,
// and can wait if the event overflows.
func (f *fanout) validate(e *acceptedEvent) error {
	if e.validated {
		return nil
	}
	if err := f.Versions.Accept(e.Event); err != nil {
		return err
	}
	if e.GetPayloadVersion() == "" && e.GetTenant() != eventrule.ReservedTenant {
		// The log must still say which version the data is in after the oldest one has been retired.
		e.PayloadVersion = f.Versions.Oldest()
	}
	err := f.EventTypes.Validate(e.Event)
	e.validated = err == nil
	return err
}

// routeOrReject leads to one call of the task's Done. The task has begun, and the caller holds f.routeMu.
func (f *fanout) routeOrReject(task *consumer.Task, o parseResult, out *output) {
	if o.err == nil {
		f.routeNew(task, o.acceptedEvent, out)
		return
	}
	f.reject(o.acceptedEvent, o.err, out)
	out.addTask(task)
}

// deriveID makes an id that depends only on the source record and on subject.
func (e acceptedEvent) deriveID(kind ids.Kind, subject string) string {
	if !e.arrivedAt.Equal(e.source.Timestamp) {
		// A recreated topic reuses offsets, and could get the same substitute time. The record's own timestamp keeps the ids
		// apart.
		subject += strconv.FormatInt(e.source.Timestamp.UnixMilli(), 10)
	}
	return kind.Derive(e.arrivedAt, e.source.Offset, e.source.Topic, e.place(), subject)
}

// place is the record's partition, and which of the topic's sources read it.
func (e acceptedEvent) place() string {
	place := strconv.Itoa(int(e.source.Partition))
	if salt := e.origin.Salt(); salt != "" {
		place += " " + salt
	}
	return place
}
