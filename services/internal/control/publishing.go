package control

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
)

// Publication is a request to publish one event or many.
type Publication struct {
	Messages []event.Message
	// OnlyFor, if set, is the one tenant that the caller may publish for.
	OnlyFor string
	// Caller tells apart those who might choose the same IdempotencyKey, which may be empty.
	Caller, IdempotencyKey string
}

// Verdict is what became of one event of a Publication.
type Verdict struct {
	ID string
	// Refusal is why the event was not published.
	Refusal error
}

// Publish takes an event in its JSON form, and returns its id once Kafka has it.
// onlyFor, if set, is the one tenant that the caller may publish for.
func (c *Control) Publish(ctx context.Context, eventJSON []byte, onlyFor string) (string, error) {
	verdicts, err := c.PublishAll(ctx, Publication{Messages: []event.Message{event.FromRequest(nil, eventJSON)}, OnlyFor: onlyFor})
	if err != nil {
		return "", err
	}
	return verdicts[0].ID, verdicts[0].Refusal
}

// PublishAll returns a verdict for each message, once Kafka has all the good ones.
// After an error, it may have any of them.
func (c *Control) PublishAll(ctx context.Context, p Publication) ([]Verdict, error) {
	verdicts := make([]Verdict, len(p.Messages))
	// A refused event is nil.
	events := make([]*hookferryv1.Event, len(p.Messages))
	for i, message := range p.Messages {
		events[i], verdicts[i].Refusal = c.admit(message, p.OnlyFor)
	}
	receipt, err := receiptFor(p, events)
	if err != nil {
		return nil, err
	}

	var records []*kgo.Record
	for i, e := range events {
		if e == nil {
			continue
		}
		if e.GetId() == "" {
			e.Id = defaultID(receipt, i)
		}
		verdicts[i].ID = e.GetId()
		records = append(records, c.Tracer.Stamp(ctx, c.Kafka.Prefix.EventRecord(e)))
	}
	switch {
	case len(records) == 0:
		return verdicts, nil
	case receipt == nil:
		return verdicts, c.write(ctx, records...)
	}
	return verdicts, c.writeOnce(ctx, receipt, records)
}

func (c *Control) admit(message event.Message, onlyFor string) (*hookferryv1.Event, error) {
	if err := event.CheckSize(message.Size(), c.Kafka.MaxEventBytes); err != nil {
		return nil, err
	}
	e, err := message.Parse()
	if err != nil {
		return nil, err
	}
	if e.GetTenant() == notice.Tenant {
		return nil, notice.ErrReserved
	}
	if onlyFor != "" && e.GetTenant() != onlyFor {
		return nil, ForbiddenError("this key is only for the tenant " + onlyFor)
	}
	// A CloudEvent's text grows as it is quoted.
	if err := event.CheckSize(len(e.GetData()), c.Kafka.MaxEventBytes); err != nil {
		return nil, err
	}
	return e, nil
}

// defaultID is the same for every copy of a request that has a key, so receivers
// can drop the copies that a race or an outage of Redis lets through.
func defaultID(r *receipt, index int) string {
	if r == nil {
		return ids.Event.New(time.Now())
	}
	return ids.Event.Derive(time.Time{}, int64(index), r.name, r.fingerprint)
}
