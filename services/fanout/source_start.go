package fanout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// maxClockLag is how far a producer's clock may be behind before its records pass for history.
const maxClockLag = 5 * time.Second

// recordFirstRuns stores what each new source finds, once for all replicas.
func (s *sourceStarter) recordFirstRuns(ctx context.Context) error {
	now, alike := time.Now(), map[string]int{}
	for _, each := range s.Sources {
		// An edited pattern is a new source, or the old topics that it gains would count as new, and be read whole.
		identity := fmt.Sprintf("%q %q %v %s", each.Name, each.Topic, each.Pattern, each.Start)
		alike[identity]++
		if _, known := s.firstRuns[each]; known {
			continue
		}
		run, err := s.firstRun(ctx, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, identity, alike[identity]))), each, now)
		if err != nil {
			return fmt.Errorf("note when the source %s first ran: %w", each, err)
		}
		s.firstRuns[each] = run
	}
	return nil
}

func (s *sourceStarter) firstRun(ctx context.Context, key string, of *source.Source, now time.Time) (controldb.SourceRun, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*queryTimeout)
	defer cancel()
	run, err := s.Positions.FirstRun(ctx, key)
	if !errors.Is(err, storage.ErrNotFound) {
		return run, err
	}
	run = controldb.SourceRun{At: now, Topics: map[string]controldb.SourcePosition{}}
	var existing []string
	for name, topic := range s.topics {
		if !of.Reads(name, s.Kafka.Prefix) || topic.id == "" && topic.err == nil {
			continue
		}
		if run.Topics[name] = (controldb.SourcePosition{TopicID: topic.id}); topic.id != "" {
			existing = append(existing, name)
		}
	}
	if of.Start.Latest && len(existing) > 0 {
		listing, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		// The last stable offsets, so that the records of an open transaction are not skipped. Without them, run.At serves.
		ends, err := s.Kafka.Admin().ListCommittedOffsets(listing, existing...)
		for _, name := range existing {
			if found, err := offsetsOf(name, ends, err); err == nil {
				run.Topics[name] = controldb.SourcePosition{TopicID: s.topics[name].id, Offsets: found}
			}
		}
	}
	return s.Positions.InitFirstRun(ctx, key, run)
}

// start gives the topic a stored position, unless it has one, and marks it as readable if it exists.
func (s *sourceStarter) start(ctx context.Context, topic *sourceTopic, positions map[string]controldb.SourcePosition) (err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	origins := s.reader.OriginsOf(topic.name)
	if topic.id == "" && s.Kafka.Embedded && origins[0].Source.Pattern == nil {
		// The embedded broker starts empty. Retention is off, because there it loses records.
		created, err := s.Kafka.Admin().CreateTopic(ctx, s.Kafka.Partitions, 1, map[string]*string{"retention.ms": new("-1")}, topic.name)
		if err != nil {
			return err
		}
		topic.id = created.ID.String()
	}
	position, stored := positions[topic.name]
	switch {
	case len(origins) > 1 && topic.id != "":
		return s.startMultiple(ctx, topic, position, stored)
	case len(origins) == 1 && stored && origins[0].Label != "":
		err = s.keepOwnStart(ctx, origins[0])
	case len(origins) == 1 && !stored:
		if position.Offsets, err = s.resolveStart(ctx, origins[0].Source, topic); err == nil {
			err = s.Positions.InitPosition(ctx, topic.name, controldb.SourcePosition{TopicID: topic.id, Offsets: position.Offsets})
		}
	}
	if err == nil && topic.id == "" {
		return errNoTopic
	}
	topic.readable = err == nil
	return err
}

// resolveStart turns the source's start setting into offsets of one of its topics.
func (s *sourceStarter) resolveStart(ctx context.Context, of *source.Source, topic *sourceTopic) (offsets, error) {
	run := s.firstRuns[of]
	then, existed := run.Topics[topic.name]
	existed = existed && (then.TopicID == "" || then.TopicID == topic.id)
	switch at := of.Start.Time; {
	case time.Now().Before(at):
		return nil, fmt.Errorf("%w: %s", errNotYet, of.Start)
	case !at.IsZero() && topic.id == "":
		// The topic may come with history, so its offsets must wait for it.
		return nil, errNoTopic
	case !at.IsZero() && (existed || of.Pattern == nil || run.At.Before(at)):
		return s.offsetsFrom(ctx, topic.name, at)
	case !at.IsZero():
		return s.startOfLateMatch(ctx, topic.name, at)
	case of.Start.Latest && !existed && of.Pattern != nil:
		return s.startOfLateMatch(ctx, topic.name, run.At)
	case !of.Start.Latest || !existed || topic.id == "":
		return nil, nil
	case then.Offsets == nil:
		// The topic could not be looked at then. Its ends by now would skip what was produced meanwhile.
		return s.offsetsFrom(ctx, topic.name, run.At)
	}
	return then.Offsets, nil
}

// startOfLateMatch is for a topic that a pattern did not find at first. A new topic is read whole. But Kafka also hides a topic
// until an ACL is granted, and only the timestamps of its records tell such a topic from a new one.
func (f *fanout) startOfLateMatch(ctx context.Context, topic string, start time.Time) (offsets, error) {
	// A wrong timestamp says nothing, so this finds each partition's first real one.
	oldest, err := f.Kafka.Admin().ListOffsetsAfterMilli(ctx, time.Date(firstRealYear, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli(), topic)
	if _, err := offsetsOf(topic, oldest, err); err != nil {
		return nil, err
	}
	hasHistory := false
	for _, first := range oldest[topic] {
		hasHistory = hasHistory || first.Timestamp >= 0 && first.Timestamp < start.Add(-maxClockLag).UnixMilli()
	}
	if !hasHistory || !f.Kafka.MayHideTopics(ctx) {
		return nil, nil
	}
	f.Log.Warn("a pattern's new topic has records from before the source's start, as if an ACL had hidden it; skipping those", "topic", topic, "start", start)
	return f.offsetsFrom(ctx, topic, start)
}
