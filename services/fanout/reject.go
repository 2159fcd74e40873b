package fanout

import (
	"errors"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
)

var recordsSkipped = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "hookferry_source_records_skipped_total",
	Help: "Records of a source that were no events, by reason: filtered, tombstone or before_start. The topic may be a pattern.",
}, []string{"topic", "reason"})

// reject handles an error from accept or validate. The record becomes a dead letter, unless its source skips it on purpose.
func (f *fanout) reject(e acceptedEvent, cause error, out *output) {
	if skipped, ok := errors.AsType[source.Skipped](cause); ok {
		recordsSkipped.WithLabelValues(e.origin.Source.Selector(), string(skipped)).Inc()
		return
	}
	// A mapping sees the whole record. Once there is an event, omit has done its work.
	if e.origin.HasOmitted && e.Event == nil {
		cause = e.origin.WithoutValues(cause)
	}
	out.records.AddDeadLetter(e.asDeadLetter(), cause)
}

// asDeadLetter gives the record its arrival time, so that the log keeps it, and its mapped names, so that an erasure or a removal
// finds it.
func (e acceptedEvent) asDeadLetter() *kgo.Record {
	record := *e.source
	record.Timestamp = e.arrivedAt
	switch {
	case e.origin.Source == nil || e.origin.Topic != record.Topic:
	case e.origin.HasOmitted:
		// What is omitted may not be stored, and cannot be cut out of an unusable record. A key or a header often repeats it.
		record.Key, record.Value = nil, nil
		record.Headers = topics.WithOriginalPlace(append(tracing.Headers(e.source), topics.RepublishHeaders(record.Headers)...), e.source)
	default:
		record.Headers = topics.WithOriginalPlace(record.Headers, nil)
	}
	// An old record's own timestamp is still its event's time when it is republished.
	if at := defaultTime(e.source, e.arrivedAt); !at.Equal(e.arrivedAt) {
		record.Headers = topics.WithFirstArrival(slices.Clip(record.Headers), at)
	}
	record.Headers = topics.WithSourceLabel(record.Headers, e.origin.Label)
	if e.names.Tenant != "" {
		record.Headers = topics.WithTenant(record.Headers, e.names.Tenant)
	}
	record.Headers = topics.WithEvent(record.Headers, e.names.ID, e.names.Type)
	return &record
}
