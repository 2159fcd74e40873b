package topics

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// republishedFromHeader, on a republished record and on the dead letter that it may become, has the id of the letter before.
const republishedFromHeader = "hookferry-republished-from"

// RepublishedFrom returns the id of the dead letter that a record was published from, or empty.
func RepublishedFrom(headers []kgo.RecordHeader) string {
	if id := Header(headers, republishedFromHeader); ids.Ref.Valid(id) {
		return id
	}
	return ""
}

// RepublishedEventID is the id that a dead letter's event gets if it has none. The letter can then be followed to its event,
// and receivers can drop the event if it is published twice.
func RepublishedEventID(letterID string) string {
	at, _ := ids.Ref.Time(letterID)
	return ids.Event.Derive(at, 0, letterID)
}

// RepublishRecord is the record that publishes a dead letter again, for all of its tenants but the skipped ones.
func (p Prefix) RepublishRecord(letterID string, letter DeadLetter, skippedTenants []string) *kgo.Record {
	headers := WithSkippedTenants(slices.Clip(letter.Headers), skippedTenants)
	record := &kgo.Record{Topic: letter.Topic, Key: letter.Key, Value: letter.Value, Headers: headers}
	if _, isOurs := p.Reader(letter.Topic); !isOurs {
		// We may not write to others' topics.
		record.Topic = p.Events()
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: SourceTopicHeader, Value: []byte(letter.Topic)})
	}
	if record.Value == nil && Header(record.Headers, SourceTopicHeader) != "" {
		// The database does not tell an empty value from a tombstone, which a source would have skipped.
		record.Value = []byte{}
	}
	if record.Topic == p.Events() {
		record.Headers = WithFirstArrival(record.Headers, letter.Timestamp)
	}
	record.Headers = append(without(record.Headers, republishedFromHeader), kgo.RecordHeader{Key: republishedFromHeader, Value: []byte(letterID)})
	return record
}
