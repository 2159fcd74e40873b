package fanout

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
)

// originHeader is added after an overflow record's own headers. It has the values that the event's ids derive from: "<form>
// <topic> <partition> <offset> <timestamp> <arrival>", with the times in milliseconds. The source's label follows, if its ids have it.
const originHeader = "hookferry-origin"

// The forms of an overflow record.
const (
	// copied is an unchanged record of the events topic, which is the cheapest to move.
	copied = "copied"
	// mapped is a validated Event. A source's record is not copied, because it may hold what its mapping leaves out.
	mapped = "mapped"
	// The other forms are validated Events too: one tenant's copy of a list or of a broadcast, a long list, and a broadcast.
	listCopyForm, broadcastCopyForm, listForm, broadcastForm = "share", "share-of-all", "list", "broadcast"
)

var forms = []string{copied, mapped, listCopyForm, broadcastCopyForm, listForm, broadcastForm}

// eventForm is the form of a record that holds e's Event.
func (e acceptedEvent) eventForm() string {
	switch {
	case e.ofBroadcast:
		return broadcastCopyForm
	case e.isCopy:
		return listCopyForm
	case eventrule.IsBroadcast(e.Event):
		return broadcastForm
	case eventrule.IsShared(e.Event):
		return listForm
	}
	return mapped
}

var errNoOrigin = errors.New("the header " + originHeader + " is missing or malformed; only Hookferry may write to this topic")

// overflowRecord builds the event's record for the overflow topic. Every form but copied is validated first, which can fail.
func (f *fanout) overflowRecord(e acceptedEvent) (*kgo.Record, error) {
	const headroom = 4 << 10
	topic, from := f.Kafka.Prefix.Overflow(), e.source
	form, record := copied, &kgo.Record{Key: from.Key, Value: from.Value, Headers: slices.Clip(from.Headers)}
	// The origin header rounds the timestamp, after which a wrong one could pass for a right one.
	if e.eventForm() != mapped || e.origin.Topic != f.reader.Events || topics.RecordBytes(from) > f.Kafka.MinBatchBytes()-headroom ||
		!e.arrivedAt.Equal(from.Timestamp) && hasWrongTimestamp(from, e.arrivedAt) {
		if err := f.validate(&e); err != nil {
			return nil, err
		}
		form, record = e.eventForm(), f.encodeEvent(e)
	}
	origin := fmt.Appendf(nil, "%s %s %d %d %d %d", form, from.Topic, from.Partition, from.Offset, from.Timestamp.UnixMilli(), e.arrivedAt.UnixMilli())
	if salt := e.origin.Salt(); salt != "" {
		origin = append(origin, " "+salt...)
	}
	record.Topic, record.Headers = topic, append(record.Headers, kgo.RecordHeader{Key: originHeader, Value: origin})
	return topics.Watch(record), nil
}

// encodeEvent makes a record of a validated event, with what its expansion needs of the original record.
func (f *fanout) encodeEvent(e acceptedEvent) *kgo.Record {
	isShared := eventrule.IsShared(e.Event)
	if !isShared && len(cmp.Or(e.original, e.source).Key) > 0 {
		e.setOrderingKey(f.EndpointCache.Subscribers(e.GetTenant(), e.GetType()))
	}
	record := f.Kafka.Prefix.EventRecord(e.Event)
	record.Headers = append(record.Headers, tracing.Headers(e.source)...)
	if isShared {
		record.Key = []byte(e.defaultOrderingKey())
		record.Headers = append(record.Headers, topics.RepublishHeaders(e.source.Headers)...)
	} else if first, republished := topics.FirstArrival(e.source.Headers); republished && e.ofBroadcast {
		record.Headers = topics.WithFirstArrival(record.Headers, first)
	}
	return record
}

// restore turns an overflow record back into an accepted, validated event. On an error, the result's source is the dead letter.
func (f *fanout) restore(record *kgo.Record) (acceptedEvent, error) {
	unusable := acceptedEvent{source: record, arrivedAt: record.Timestamp}
	form, e, ok := readOrigin(record)
	if !ok {
		return unusable, errNoOrigin
	}
	if form == copied {
		e, err := f.accept(e.source, f.reader.Origins(e.source)[0], e.arrivedAt)
		if err == nil {
			err = f.validate(&e)
		}
		return e, err
	}
	e.Event, e.isCopy, e.ofBroadcast = &hookferryv1.Event{}, form == listCopyForm || form == broadcastCopyForm, form == broadcastCopyForm
	err := errors.Join(proto.Unmarshal(record.Value, e.Event), eventrule.CheckNames(e.Event), eventrule.CheckSearchKeys(e.GetSearchKeys()),
		eventrule.CheckOrderingKey(e.GetOrderingKey()))
	if err != nil {
		return unusable, err
	}
	return e, nil
}

// readOrigin parses the origin header. It sets the source and arrival time of e, but not its Event.
func readOrigin(record *kgo.Record) (form string, e acceptedEvent, ok bool) {
	at := originIndex(record)
	if at < 0 {
		return "", e, false
	}
	var numbers [4]int64
	fields := strings.Fields(string(record.Headers[at].Value))
	if last := 2 + len(numbers); len(fields) == last+1 {
		e.origin.Label, fields = fields[last], fields[:last]
	}
	if len(fields) != 2+len(numbers) || !slices.Contains(forms, fields[0]) {
		return "", e, false
	}
	for i, text := range fields[2:] {
		var err error
		if numbers[i], err = strconv.ParseInt(text, 10, 64); err != nil {
			return "", e, false
		}
	}
	e.arrivedAt, e.source = time.UnixMilli(numbers[3]), &kgo.Record{
		Topic: fields[1], Partition: int32(numbers[0]), Offset: numbers[1], Timestamp: time.UnixMilli(numbers[2]),
		Key: record.Key, Value: record.Value, Headers: record.Headers[:at:at],
	}
	return fields[0], e, true
}

// originIndex finds the last origin header, because the producer's own headers come first and could have the same name. It is
// -1 if there is none.
func originIndex(record *kgo.Record) int {
	at := len(record.Headers) - 1
	for at >= 0 && record.Headers[at].Key != originHeader {
		at--
	}
	return at
}

// sharedForm is listForm or broadcastForm, or empty for a record that is for one tenant.
func sharedForm(record *kgo.Record) string {
	if at := originIndex(record); at >= 0 {
		for _, form := range []string{listForm, broadcastForm} {
			if bytes.HasPrefix(record.Headers[at].Value, []byte(form)) {
				return form
			}
		}
	}
	return ""
}
