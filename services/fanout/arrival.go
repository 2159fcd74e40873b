package fanout

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// firstReadRetention is how long first-read times are kept. Within it, an old record that is read again gets the same ids.
const firstReadRetention = 24 * time.Hour

type partition struct {
	topic string
	index int32
}

// firstReads says when source records with suspect timestamps were first read.
type firstReads map[partition][]controldb.FirstRead

// arrival returns the time to put in the record's ids. That is its timestamp, unless the timestamp is far off: the log would
// then expire the rows at once, or list them first for years. The time of the first read is used instead.
func (known firstReads) arrival(record *kgo.Record) time.Time {
	for _, read := range known[partition{record.Topic, record.Partition}] {
		if read.First <= record.Offset && record.Offset <= read.Last {
			if isFarOff(record, read.At) {
				return read.At
			}
			return record.Timestamp
		}
	}
	// A far-off timestamp here means an events topic without LogAppendTime. The substitute time stays the same for a minute, so
	// reading the record again after a crash seldom changes its ids.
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

// isSuspect covers far more than isFarOff, so that a record near isFarOff's limit has a stored first read, and is judged the
// same each time.
func isSuspect(record *kgo.Record, now time.Time) bool {
	age := now.Sub(record.Timestamp)
	return age > time.Hour || age < -time.Minute
}

// recordFirstReads stores when records with suspect timestamps were first read, and returns the stored times. It runs a query
// only while a source's history is read, or its producer's clock is wrong.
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
