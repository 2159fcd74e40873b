package fanout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// startInterval is how long a source's new topic goes unnoticed.
	startInterval = time.Second
	// reminderInterval is the time between warnings about a source that cannot start.
	reminderInterval = 5 * time.Minute
)

var (
	errNoTopic = errors.New("its topic does not exist")
	errNotYet  = errors.New("its start is still to come")
)

var sourceUnreadable = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "hookferry_source_unreadable",
	Help: "1 while a source should have started and cannot, as when its topic is missing. It shows no lag meanwhile.",
}, []string{"topic"})

// ResolveStarts tries once to resolve each source's start to offsets. Call it before the process reports ready, so that "latest"
// includes every record produced after that.
func ResolveStarts(ctx context.Context, config Config) {
	f := &fanout{Config: config}
	for _, s := range f.Sources {
		_ = f.start(ctx, s) // Run tries again, and says why it waits.
	}
}

// startSources sends each source's topic on started once it can be read, so that no source waits for another. Call stop after
// the consumer's last commit.
func (f *fanout) startSources(ctx context.Context) (started <-chan string, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ready := make(chan string, len(f.Sources))
	var running sync.WaitGroup
	for _, s := range f.Sources {
		running.Go(func() {
			if f.awaitStart(ctx, s) {
				f.Log.Info("reading a source", "topic", s.Topic)
				ready <- s.Topic
			}
		})
	}
	running.Go(func() { background.Every(ctx, positionSaveInterval, f.savePositions) })
	return ready, func() {
		cancel()
		running.Wait()
		f.savePositions(context.WithoutCancel(ctx))
	}
}

func (f *fanout) awaitStart(ctx context.Context, s *source.Source) bool {
	unreadable := sourceUnreadable.WithLabelValues(s.Topic)
	defer unreadable.Set(0)
	var warnedAt time.Time
	for {
		err := f.start(ctx, s)
		if err == nil || ctx.Err() != nil {
			return err == nil
		}
		if errors.Is(err, errNotYet) {
			unreadable.Set(0)
		} else {
			unreadable.Set(1)
		}
		if time.Since(warnedAt) > reminderInterval {
			f.Log.Warn("a source is not read yet; waiting", "topic", s.Topic, "cause", err)
			warnedAt = time.Now()
		}
		background.Sleep(ctx, startInterval)
	}
}

// start makes sure that the source's topic exists and has a stored position.
func (f *fanout) start(ctx context.Context, s *source.Source) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	topicID, err := f.topicID(ctx, s.Topic)
	if err != nil {
		return err
	}
	if _, err = f.Positions.Position(ctx, s.Topic); errors.Is(err, storage.ErrNotFound) {
		err = f.resolveStart(ctx, s, topicID)
	}
	if topicID != "" {
		return err
	}
	if f.Kafka.Embedded {
		// Nobody else can create a topic in the embedded broker. Retention is off, because there it loses records.
		_, createErr := f.Kafka.Admin().CreateTopic(ctx, f.Kafka.Partitions, 1, map[string]*string{"retention.ms": new("-1")}, s.Topic)
		return errors.Join(err, createErr)
	}
	return cmp.Or(err, errNoTopic)
}

// topicID is empty if there is no such topic.
func (f *fanout) topicID(ctx context.Context, topic string) (string, error) {
	found, err := f.Kafka.Admin().ListTopics(ctx, topic)
	detail, listed := found[topic]
	switch {
	case err != nil:
		return "", err
	case !listed || errors.Is(detail.Err, kerr.UnknownTopicOrPartition):
		return "", nil
	}
	return detail.ID.String(), detail.Err
}

// resolveStart turns the source's start setting into offsets and stores them, once for all replicas.
func (f *fanout) resolveStart(ctx context.Context, s *source.Source, topicID string) (err error) {
	var listed kadm.ListedOffsets
	switch at := s.Start.Time; {
	case time.Now().Before(at):
		return fmt.Errorf("%w: %s", errNotYet, s.Start)
	case !at.IsZero() && topicID == "":
		// The topic may come with history, so its offsets must wait for it.
		return errNoTopic
	case !at.IsZero():
		listed, err = f.offsetsFrom(ctx, s.Topic, at)
	case s.Start.Latest && topicID != "":
		// Use the last stable offsets, so that the records of an open transaction are not skipped.
		listed, err = f.Kafka.Admin().ListCommittedOffsets(ctx, s.Topic)
	}
	if err := errors.Join(err, listed.Error()); err != nil {
		return fmt.Errorf("list its offsets: %w", err)
	}
	start := controldb.SourcePosition{TopicID: topicID, Offsets: map[int32]int64{}}
	listed.Each(func(offset kadm.ListedOffset) { start.Offsets[offset.Partition] = offset.Offset })
	return f.Positions.InitPosition(ctx, s.Topic, start)
}

// offsetsFrom returns each partition's first offset at or after the time, or its end if it has none. It reads the ends first:
// the client would read them afterwards, and so skip records that arrive in between.
func (f *fanout) offsetsFrom(ctx context.Context, topic string, at time.Time) (kadm.ListedOffsets, error) {
	ends, err := f.Kafka.Admin().ListEndOffsets(ctx, topic)
	if err := errors.Join(err, ends.Error()); err != nil {
		return nil, err
	}
	listed, err := f.Kafka.Admin().ListOffsetsAfterMilli(ctx, at.UnixMilli(), topic)
	for index, found := range listed[topic] {
		if found.Timestamp < 0 {
			found.Offset = ends[topic][index].Offset
			listed[topic][index] = found
		}
	}
	return listed, err
}
