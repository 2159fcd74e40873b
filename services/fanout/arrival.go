package fanout

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// readingMemory is how long an old record keeps the ids of its deliveries if it is read again.
const readingMemory = 24 * time.Hour

type partition struct {
	topic string
	index int32
}

// readings say when a poll's source records were first read, if their timestamps are in doubt.
type readings map[partition][]controldb.FirstRead

// arrival is the record's timestamp, unless that is far off: the log would drop
// its rows at once, or list them first for years.
func (known readings) arrival(record *kgo.Record) time.Time {
	for _, reading := range known[partition{record.Topic, record.Partition}] {
		if reading.First <= record.Offset && record.Offset <= reading.Last {
			if isFarOff(record, reading.At) {
				return reading.At
			}
			return record.Timestamp
		}
	}
	// This is an events topic that lacks LogAppendTime. The stand-in stays the
	// same for a minute, so a crash seldom changes it.
	const setByProducer = 0
	if now := time.Now(); record.Attrs.TimestampType() <= setByProducer && isFarOff(record, now) {
		return now.Truncate(time.Minute)
	}
	return record.Timestamp
}

func isFarOff(record *kgo.Record, now time.Time) bool {
	age := now.Sub(record.Timestamp)
	return age > 24*time.Hour || age < -time.Hour
}

// isInDoubt is much wider than isFarOff, so that a record near that border is judged the same each time.
func isInDoubt(record *kgo.Record, now time.Time) bool {
	age := now.Sub(record.Timestamp)
	return age > time.Hour || age < -time.Minute
}

// firstReadings costs a query only while a source is read from its history, or its producer's clock is off.
func (f *fanout) firstReadings(ctx context.Context, tasks []*consumer.Task) (readings, error) {
	if len(f.Sources) == 0 {
		return nil, nil
	}
	now, runs := time.Now(), map[partition]controldb.FirstRead{}
	for _, task := range tasks {
		if task.Topic == f.reader.Events || !isInDoubt(task.Record, now) {
			continue
		}
		key := partition{task.Topic, task.Partition}
		run, begun := runs[key]
		if !begun {
			run = controldb.FirstRead{First: task.Offset, At: now}
		}
		run.Last = task.Offset
		runs[key] = run
	}
	known := readings{}
	for key, run := range runs {
		err := f.insist(ctx, "note when a source's records were read", func(ctx context.Context) (err error) {
			known[key], err = f.Positions.AddFirstRead(ctx, key.topic, key.index, run)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return known, nil
}
