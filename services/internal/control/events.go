package control

import (
	"context"
	"log/slog"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// Events publishes events that come in over HTTP.
type Events struct {
	kafka    *kafka.Writer
	redis    *redis.Store
	versions *version.List
	tracer   *tracing.Tracer
	log      *slog.Logger
}

// Publication is a request to publish one event or many.
type Publication struct {
	Messages []event.Message
	// OnlyTenant, if set, is the one tenant that the caller may publish for.
	OnlyTenant string
	// Caller distinguishes clients that might choose the same IdempotencyKey. The key may be empty.
	Caller, IdempotencyKey string
}

// PublishResult is what became of one event of a Publication.
type PublishResult struct {
	ID string
	// Err is why the event was not published.
	Err error
}

// MaxEventBytes is the limit on one event.
func (ev *Events) MaxEventBytes() int { return ev.kafka.MaxEventBytes }

// Publish takes an event in its JSON form, and returns its id once Kafka has it.
// onlyFor, if set, is the one tenant that the caller may publish for.
func (ev *Events) Publish(ctx context.Context, eventJSON []byte, onlyFor string) (string, error) {
	results, err := ev.PublishAll(ctx, Publication{Messages: []event.Message{event.FromRequest(nil, eventJSON)}, OnlyTenant: onlyFor})
	if err != nil {
		return "", err
	}
	return results[0].ID, results[0].Err
}

// PublishAll returns a result for each message, once Kafka has all the valid ones. After an error, Kafka may have any of them.
func (ev *Events) PublishAll(ctx context.Context, p Publication) ([]PublishResult, error) {
	results := make([]PublishResult, len(p.Messages))
	// A refused event is nil.
	events := make([]*hookferryv1.Event, len(p.Messages))
	for i, message := range p.Messages {
		events[i], results[i].Err = ev.parse(message, p.OnlyTenant)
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
		results[i].ID = e.GetId()
		records = append(records, ev.tracer.Inject(ctx, ev.kafka.EventRecord(e)))
	}
	switch {
	case len(records) == 0:
		return results, nil
	case receipt == nil:
		return results, produce(ctx, ev.kafka, records...)
	}
	return results, ev.produceOnce(ctx, receipt, records)
}

func (ev *Events) parse(message event.Message, onlyFor string) (*hookferryv1.Event, error) {
	if err := event.CheckSize(message.Size(), ev.kafka.MaxEventBytes); err != nil {
		return nil, err
	}
	e, err := message.Parse()
	if err != nil {
		return nil, err
	}
	if e.GetTenant() == notice.Tenant {
		return nil, notice.ErrReserved
	}
	if onlyFor != "" && eventrule.IsShared(e) {
		return nil, ForbiddenError("this key is only for the tenant " + onlyFor + `, so it cannot publish to a list of tenants or to "*"`)
	}
	if onlyFor != "" && e.GetTenant() != onlyFor {
		return nil, ForbiddenError("this key is only for the tenant " + onlyFor)
	}
	if err := ev.versions.Accept(e); err != nil {
		return nil, err
	}
	// A CloudEvent's text grows as it is quoted.
	if err := event.CheckSize(len(e.GetData()), ev.kafka.MaxEventBytes); err != nil {
		return nil, err
	}
	return e, nil
}

// defaultID is the same for every repeat of a request that has a key, so receivers can drop the duplicates that a race or a Redis outage
// lets through.
func defaultID(r *receipt, index int) string {
	if r == nil {
		return ids.Event.New(time.Now())
	}
	return ids.Event.Derive(time.Time{}, int64(index), r.name, r.fingerprint)
}

// kafkaTimeout is how long a caller waits before being told that Kafka is down.
const kafkaTimeout = 10 * time.Second

func produce(ctx context.Context, writer *kafka.Writer, records ...*kgo.Record) error {
	ctx, cancel := context.WithTimeout(ctx, kafkaTimeout)
	defer cancel()
	if writer.Write(ctx, records...) != nil {
		return errKafkaDown
	}
	return nil
}
