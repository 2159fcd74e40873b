package fanout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// A topic with several sources is read once, from the earliest of their starts. Each source skips the records before its own.

// beforeStart is why a source skips a record that is read for another source.
const beforeStart source.Skipped = "before_start"

var errStartPassed = errors.New("its start cannot be honoured")

// sourceStarts has the starts of the topics that have or had several sources. It is safe for concurrent use.
type sourceStarts struct {
	mu      sync.RWMutex
	byTopic map[string]map[string]controldb.SourcePosition
}

func (s *sourceStarts) set(topic string, byLabel map[string]controldb.SourcePosition) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byTopic[topic] = byLabel
}

// excludes reports whether the record comes before the source's start.
func (s *sourceStarts) excludes(task *consumer.Task, origin source.Origin) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	byLabel, shared := s.byTopic[task.Topic]
	start, resolved := byLabel[origin.Label]
	if !resolved {
		// Only a time that was still to come has no offsets yet.
		return shared && task.Timestamp.Before(origin.Source.Start.Time)
	}
	if task.Offset >= start.Offsets[task.Partition] {
		return false
	}
	id := kadm.TopicID(task.TopicID())
	return id == kadm.TopicID{} || id.String() == start.TopicID
}

// startMultiple starts a topic that has several sources. With errNotYet, the topic may be readable for the other sources.
func (s *sourceStarter) startMultiple(ctx context.Context, topic *sourceTopic, position controldb.SourcePosition, stored bool) error {
	starts, err := s.Positions.Starts(ctx, topic.name)
	if err != nil {
		return err
	}
	origins := s.reader.OriginsOf(topic.name)
	hasNoStart := func(origin source.Origin) bool { _, has := starts[origin.Label]; return !has }
	var waiting error
	if slices.ContainsFunc(origins, hasNoStart) {
		if waiting = s.addStarts(ctx, topic, position, stored); waiting != nil && !errors.Is(waiting, errNotYet) {
			return waiting
		}
		if starts, err = s.Positions.Starts(ctx, topic.name); err != nil {
			return err
		}
	}
	var resolved []offsets
	for _, origin := range slices.DeleteFunc(slices.Clone(origins), hasNoStart) {
		resolved = append(resolved, offsetsIn(starts[origin.Label], topic.id))
	}
	if len(resolved) == 0 {
		return waiting
	}
	if !stored {
		if err := s.Positions.InitPosition(ctx, topic.name, controldb.SourcePosition{TopicID: topic.id, Offsets: earliest(resolved)}); err != nil {
			return err
		}
	}
	s.sourceStarts.set(topic.name, starts)
	topic.readable = true
	return waiting
}

// keepOwnStart loads the start of a topic's only source. A source that has since been removed may have had an earlier one.
func (s *sourceStarter) keepOwnStart(ctx context.Context, origin source.Origin) error {
	starts, err := s.Positions.Starts(ctx, origin.Topic)
	if _, has := starts[origin.Label]; has {
		s.sourceStarts.set(origin.Topic, starts)
	}
	return err
}

// addStarts stores the starts that are missing. If one lies before records that the topic's other sources have read, it stores none.
func (s *sourceStarter) addStarts(ctx context.Context, topic *sourceTopic, position controldb.SourcePosition, stored bool) error {
	// In this order, because a replica stores the starts before it reads on.
	commits, err := s.commits(ctx)
	if err != nil {
		return err
	}
	starts, err := s.Positions.Starts(ctx, topic.name)
	if err != nil {
		return err
	}
	origins, readTo := s.reader.OriginsOf(topic.name), withCommits(offsetsIn(position, topic.id), commits[topic.name])
	if stored && !slices.ContainsFunc(origins, func(origin source.Origin) bool { _, has := starts[origin.Label]; return has }) {
		// The topic has had one source until now, and that goes on from the topic's position.
		starts[s.longestRunning(origins).Label] = controldb.SourcePosition{TopicID: topic.id}
	}
	var waiting error
	for _, origin := range origins {
		if _, has := starts[origin.Label]; has {
			continue
		}
		start, err := s.resolveStart(ctx, origin.Source, topic)
		if errors.Is(err, errNotYet) {
			waiting = err
			continue
		}
		if err == nil && stored {
			err = s.checkNotPassed(ctx, origin, start, readTo)
		}
		if err != nil {
			return err
		}
		starts[origin.Label] = controldb.SourcePosition{TopicID: topic.id, Offsets: start}
	}
	return cmp.Or(s.Positions.InitStarts(ctx, topic.name, starts), waiting)
}

// longestRunning prefers a source without a name among those that first ran together, because a config file from before names has none.
func (s *sourceStarter) longestRunning(origins []source.Origin) source.Origin {
	return slices.MinFunc(origins, func(a, b source.Origin) int {
		return cmp.Or(s.firstRuns[a.Source].At.Compare(s.firstRuns[b.Source].At), cmp.Compare(min(len(a.Salt()), 1), min(len(b.Salt()), 1)))
	})
}

// checkNotPassed refuses a start in history that the topic has been read beyond. Going back would repeat the other sources' events.
func (s *sourceStarter) checkNotPassed(ctx context.Context, origin source.Origin, start, readTo offsets) error {
	if from := origin.Source.Start; from.Latest || from.Time.After(s.firstRuns[origin.Source].At) {
		return nil
	}
	listed, err := s.Kafka.Admin().ListStartOffsets(ctx, origin.Topic)
	oldest, err := offsetsOf(origin.Topic, listed, err)
	if err != nil {
		return err
	}
	for index, read := range readTo {
		if max(start[index], oldest[index]) < read {
			return fmt.Errorf("the source %s of the topic %s is new, and %w: the topic has been read beyond %s for another source; "+
				"give it start: latest, or a time in the future", origin.Label, origin.Topic, errStartPassed, origin.Source.Start)
		}
	}
	return nil
}
