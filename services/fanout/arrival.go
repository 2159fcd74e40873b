package fanout

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// firstReadRetention is how long an old record keeps the ids of its deliveries if it is read again.
const firstReadRetention = 24 * time.Hour

type partition struct {
	topic string
	index int32
}

// firstReads say when a poll's source records were first read, if their timestamps are in doubt.
type firstReads map[partition][]controldb.FirstRead

// arrival is the record's timestamp, unless that is far off: the log would drop
// its rows at once, or list them first for years.
func (known firstReads) arrival(record *kgo.Record) time.Time {
	for _, read := range known[partition{record.Topic, record.Partition}] {
		if read.First <= record.Offset && record.Offset <= read.Last {
			if isFarOff(record, read.At) {
				return read.At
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

// isSuspect is much wider than isFarOff, so that a record near that border is judged the same each time.
func isSuspect(record *kgo.Record, now time.Time) bool {
	age := now.Sub(record.Timestamp)
	return age > time.Hour || age < -time.Minute
}

// recordFirstReads costs a query only while a source is read from its history, or its producer's clock is off.
func (f *fanout) recordFirstReads(ctx context.Context, tasks []*consumer.Task) (firstReads, error) {
	if len(f.Sources) == 0 {
		return nil, nil
	}
	now, runs := time.Now(), map[partition]controldb.FirstRead{}
	for _, task := range tasks {
		if task.Topic == f.reader.Events || !isSuspect(task.Record, now) {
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
	known := firstReads{}
	for key, run := range runs {
		err := f.retryUntilDone(ctx, "note when a source's records were read", func(ctx context.Context) (err error) {
			known[key], err = f.Positions.AddFirstRead(ctx, key.topic, key.index, run)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return known, nil
}
