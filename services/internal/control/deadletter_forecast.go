package control

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/deadcause"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// Verdict says what would become of a dead letter that is published again, unchanged.
type Verdict string

// The verdicts, as the API shows them.
const (
	WouldBeAccepted Verdict = "accepted"
	WouldFail       Verdict = "refused"
	WouldBeSkipped  Verdict = "skipped"
	CannotGoBack    Verdict = "impossible"
	CannotTell      Verdict = "unknown"
)

// Forecast is a verdict by this process's settings, which should be those of fan-out.
type Forecast struct {
	Verdict Verdict
	// Why is empty if the record would be accepted.
	Why string

	// event is set if it would be accepted.
	event *hookferryv1.Event
}

// WhyNotRepublishable says why a letter cannot be published again as record. It is empty if it can.
func WhyNotRepublishable(writer *kafka.Writer, letter controldb.DeadLetter, record *kgo.Record) string {
	switch {
	case letter.PayloadRemoved:
		return "its record has been removed or has expired"
	case letter.Truncated:
		return "only the start of its record was kept"
	case letter.Topic == writer.Prefix.Dead():
		return "it was produced straight to the dead topic, so it has no topic to go back to"
	case !writer.Fits(record):
		return "its record is too large for the topic"
	}
	return ""
}

func (dl *DeadLetters) forecast(ctx context.Context, letter controldb.DeadLetter) Forecast {
	record := dl.kafka.Prefix.RepublishRecord(letter.ID, letter.DeadLetter, nil)
	if why := WhyNotRepublishable(dl.kafka, letter, record); why != "" {
		return Forecast{Verdict: CannotGoBack, Why: why}
	} else if record.Topic != dl.kafka.Prefix.Events() {
		return Forecast{Verdict: CannotTell, Why: "only the service that reads its topic can judge it"}
	} else if letter.ValueOmitted() {
		return Forecast{Verdict: CannotTell, Why: "its record was not stored, and is read from its topic when it is published again"}
	}
	e, err := dl.read(record)
	if err == nil {
		return Forecast{Verdict: WouldBeAccepted, event: e}
	} else if _, ok := errors.AsType[source.Skipped](err); ok {
		return Forecast{Verdict: WouldBeSkipped, Why: "its source leaves such records out"}
	} else if _, ok := errors.AsType[*registry.Missing](err); ok {
		return Forecast{Verdict: CannotTell, Why: "that depends on the schema registry"}
	}
	// The reason may be a new one, and quote a part of the record that the stored reason does not.
	why := strings.ReplaceAll(err.Error(), "\n", "; ")
	if shown := dl.show(ctx, letter); why == letter.Reason {
		why = shown.Reason
	} else if shown.Withheld {
		why = deadcause.Of(topics.WithoutQuotations(topics.MaskHeaderValues(why, letter.Headers)))
	} else if !seesCredentials(ctx) {
		why = deadcause.Of(topics.MaskHeaderValues(why, letter.Headers))
	}
	return Forecast{Verdict: WouldFail, Why: why}
}

// read judges a record of the events topic as fan-out does.
func (dl *DeadLetters) read(record *kgo.Record) (*hookferryv1.Event, error) {
	e, err := dl.reader.Read(record, dl.reader.Origins(record)[0])
	if err == nil {
		err = dl.versions.Accept(e)
	}
	if err == nil {
		err = dl.catalog.Validate(e)
	}
	return e, err
}

// Sample is the verdicts on the newest of some dead letters.
type Sample struct {
	Size     int
	Verdicts map[Verdict]int
}

// Sample judges the newest few of the matches that have not been published again.
func (dl *DeadLetters) Sample(ctx context.Context, filter controldb.DeadLetterFilter) (Sample, error) {
	const size, timeLimit = 20, 30 * time.Millisecond
	filter.NotRepublished = true
	newest, err := dl.List(ctx, filter, storage.Page{Limit: size})
	sample, began := Sample{Verdicts: map[Verdict]int{}}, time.Now()
	for _, shown := range newest.Items {
		letter, err := dl.store.Get(ctx, shown.ID)
		if errors.Is(err, storage.ErrNotFound) {
			continue
		} else if err != nil {
			return Sample{}, err
		}
		sample.Verdicts[dl.forecast(ctx, letter).Verdict]++
		if sample.Size++; time.Since(began) > timeLimit {
			break
		}
	}
	return sample, err
}
