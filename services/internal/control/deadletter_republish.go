package control

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/deadcause"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// ErrRepublished is the error for a second request to publish one dead letter.
const ErrRepublished = ConflictError("this dead letter has been published again already, or is being published now")

// Republish publishes one dead letter again, unchanged, and returns once Kafka has it. It refuses one that would fail again.
func (dl *DeadLetters) Republish(ctx context.Context, id string) error {
	letter, record, err := dl.waiting(ctx, id)
	if err != nil {
		return err
	}
	switch forecast := dl.forecast(ctx, letter); forecast.Verdict {
	case CannotGoBack:
		return ConflictError("this dead letter cannot be published again, because " + forecast.Why)
	case WouldFail:
		return ConflictError("this dead letter would fail again: " + forecast.Why)
	}
	return dl.publishOnce(ctx, id, record, func(ctx context.Context) error {
		dl.audit.record(ctx, "dead_letter.republish", onlyTenant(letter.Tenants()), id)
		return dl.store.MarkRepublished(ctx, []string{id}, time.Now())
	})
}

// Correct publishes a dead letter's record with another value, and marks the letter as dealt with.
func (dl *DeadLetters) Correct(ctx context.Context, id string, value []byte) error {
	letter, record, err := dl.waiting(ctx, id)
	if err != nil {
		return err
	}
	if why := dl.whyNotCorrectable(letter); why != "" {
		return ConflictError("this dead letter cannot be corrected, because " + why)
	}
	record.Value = value
	e, err := dl.read(record)
	switch {
	case err != nil:
		return invalidf("value", "this would fail too: %v", err)
	case e.GetTenant() == notice.Tenant:
		return invalidf("value", "this would fail too: %v", notice.ErrReserved)
	case !dl.kafka.Fits(record):
		return invalidf("value", "the record is too large for the events topic, with its key and headers")
	}
	corrected := topics.DeadEvent{
		ID: cmp.Or(e.GetId(), topics.RepublishedEventID(id)), Tenants: topics.DeadLetter{Value: value, Headers: record.Headers}.Tenants(),
	}
	return dl.publishOnce(ctx, id, record, func(ctx context.Context) error {
		dl.audit.record(ctx, "dead_letter.correct", onlyTenant(corrected.Tenants), id)
		return dl.store.MarkCorrected(ctx, id, corrected, time.Now())
	})
}

// waiting returns a letter that has not been published again, and the record that would do so.
func (dl *DeadLetters) waiting(ctx context.Context, id string) (controldb.DeadLetter, *kgo.Record, error) {
	letter, err := dl.stored(ctx, id)
	if err != nil {
		return letter, nil, err
	} else if !letter.RepublishedAt.IsZero() {
		return letter, nil, ErrRepublished
	}
	gone, err := dl.store.GoneTenants(ctx, letter)
	return letter, dl.kafka.Prefix.RepublishRecord(id, letter.DeadLetter, gone), err
}

func (dl *DeadLetters) whyNotCorrectable(letter controldb.DeadLetter) string {
	switch {
	case letter.PayloadRemoved, letter.Truncated:
		return "its record is not here in full"
	case dl.kafka.Prefix.OriginOf(letter.DeadLetter) != deadcause.Events:
		return "its record is not from the events topic"
	case !utf8.Valid(letter.Value), bytes.IndexByte(letter.Value, 0) >= 0,
		strings.HasPrefix(topics.Header(letter.Headers, event.ContentTypeHeader), event.ProtobufContentType):
		return "its value is not JSON text"
	}
	return ""
}

// publishOnce claims the letter, so that a double click publishes it once. It marks the letter only after Kafka has the record,
// so that a crash cannot lose it.
func (dl *DeadLetters) publishOnce(ctx context.Context, id string, record *kgo.Record, mark func(context.Context) error) error {
	const claimTime = 3 * kafkaTimeout
	// A browser drops the first request of a double click.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), claimTime)
	defer cancel()
	if claimed, err := dl.store.Claim(ctx, time.Now(), time.Now().Add(claimTime), id); err != nil || !claimed {
		return cmp.Or(err, error(ErrRepublished))
	}
	if err := produce(ctx, dl.kafka, record); err != nil {
		_ = dl.store.Release(ctx, id) // The claim ends by itself too.
		return err
	}
	return mark(ctx)
}

func onlyTenant(tenants []string) string {
	if len(tenants) == 1 {
		return tenants[0]
	}
	return ""
}
