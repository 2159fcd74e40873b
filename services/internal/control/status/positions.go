package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

type partition struct {
	topic string
	index int32
}

// position is a consumer group's progress in one partition.
type position struct {
	group string
	// next is the first unfinished offset, and due the first that is not yet due.
	next, due, end int64
	// finished counts the offsets after next that were finished out of order.
	finished int64
	// removed counts the offsets that retention deleted before they were read.
	removed int64
	// overdue is how long the record at next has been due.
	overdue time.Duration
	// overflow says that the records wait by design. More replicas of fan-out would not shorten that.
	overflow bool
	// held says that the records wait for the schema registry. More replicas would not help, and would have empty caches.
	held bool
}

func (p *position) unfinished() int64 { return max(p.due-p.next-p.finished, 0) }

func (p *position) lag() int64 {
	if p.overflow || p.held {
		return 0
	}
	return p.unfinished()
}

func (p *position) overdueSeconds() float64 { return p.overdue.Round(time.Millisecond).Seconds() }

// readPositions reads the offsets. findDue and findOverdue then add what depends on time.
func readPositions(
	ctx context.Context, writer *kafka.Writer, groups []string, stored map[string]controldb.SourcePosition,
) (map[partition]*position, error) {
	readers, err := groupsByTopic(ctx, writer)
	if err != nil {
		return nil, err
	}
	names, admin := slices.Collect(maps.Keys(readers)), writer.Admin()
	// In this order, a group that moves on meanwhile is never taken to be behind the start, or ahead of the end.
	starts, startsErr := admin.ListStartOffsets(ctx, names...)
	commits := admin.FetchManyOffsets(ctx, groups...)
	ends, endsErr := admin.ListCommittedOffsets(ctx, names...)
	dropDeletedSources(writer, starts, ends)
	if err := cmp.Or(startsErr, endsErr, starts.Error(), ends.Error()); err != nil {
		return nil, fmt.Errorf("list the topics' offsets: %w", err)
	}
	for _, fetched := range commits {
		if fetched.Err != nil && !errors.Is(fetched.Err, kerr.GroupIDNotFound) {
			return nil, fmt.Errorf("read the offsets of %s: %w", fetched.Group, fetched.Err)
		}
	}

	positions := map[partition]*position{}
	ends.Each(func(end kadm.ListedOffset) {
		start, _ := starts.Lookup(end.Topic, end.Partition)
		p := &position{group: readers[end.Topic], next: start.Offset, due: end.Offset, end: end.Offset, overflow: end.Topic == writer.Prefix.Overflow()}
		switch commit, ok := commits[p.group].Fetched.Lookup(end.Topic, end.Partition); {
		case (!ok || commit.At < 0) && writer.IsSource(end.Topic):
			// The history before a source's start is not lag.
			p.next = end.Offset
			if source, started := stored[end.Topic]; started {
				p.next = min(max(source.Offsets[end.Partition], start.Offset), end.Offset)
			}
		case !ok || commit.At < 0:
		case commit.At < start.Offset:
			p.removed = start.Offset - commit.At
		default:
			p.next, p.finished = min(commit.At, end.Offset), consumer.CountFinished(commit.At, commit.Metadata)
			p.held = consumer.IsHeld(commit.Metadata)
		}
		positions[partition{end.Topic, end.Partition}] = p
	})
	return positions, nil
}

// dropDeletedSources leaves out the sources' topics that were deleted since they were listed. A pattern's topics come and go.
func dropDeletedSources(writer *kafka.Writer, listings ...kadm.ListedOffsets) {
	var deleted []string
	for _, listed := range listings {
		listed.Each(func(offset kadm.ListedOffset) {
			if errors.Is(offset.Err, kerr.UnknownTopicOrPartition) && writer.IsSource(offset.Topic) {
				deleted = append(deleted, offset.Topic)
			}
		})
	}
	for _, listed := range listings {
		for _, topic := range deleted {
			delete(listed, topic)
		}
	}
}

// readSourcePositions returns the stored positions of the topics that have started, or none if the database does not respond.
func readSourcePositions(ctx context.Context, writer *kafka.Writer, sources *controldb.Sources) map[string]controldb.SourcePosition {
	if len(writer.Sources)+len(writer.SourcePatterns) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	stored, _ := sources.Positions(ctx) // Status.Backends reports the database.
	return stored
}

// groupsByTopic returns the consumer group of each existing topic, including the delay topics of removed profiles.
func groupsByTopic(ctx context.Context, writer *kafka.Writer) (map[string]string, error) {
	existing, err := writer.Admin().ListTopics(ctx)
	if err != nil {
		return nil, fmt.Errorf("list topics: %w", err)
	}
	readers := map[string]string{}
	for name := range existing {
		if group, isOurs := writer.Prefix.Reader(name); isOurs {
			readers[name] = group
		} else if writer.IsSource(name) {
			readers[name] = writer.Prefix.Group(topics.Fanout)
		}
	}
	if len(readers) == 0 {
		return nil, errors.New("none of the topics exists")
	}
	return readers, nil
}

// findDue finds in each delay topic the first record that was written less than the delay ago.
func findDue(ctx context.Context, writer *kafka.Writer, positions map[partition]*position) error {
	occupied := map[string]time.Duration{}
	for key, p := range positions {
		if delay := writer.Prefix.DelayOf(key.topic); delay > 0 && p.next < p.end {
			occupied[key.topic] = delay
		}
	}
	for topic, delay := range occupied {
		listed, err := writer.Admin().ListOffsetsAfterMilli(ctx, time.Now().Add(-delay).UnixMilli(), topic)
		if err := cmp.Or(err, listed.Error()); err != nil {
			return fmt.Errorf("find the retries of %s that are due: %w", topic, err)
		}
		listed.Each(func(first kadm.ListedOffset) {
			if p := positions[partition{topic, first.Partition}]; p != nil {
				p.due = min(first.Offset, p.end)
			}
		})
	}
	return nil
}

// findOverdue reads the first unfinished record of each partition, because Kafka cannot be asked for an offset's time.
func findOverdue(ctx context.Context, writer *kafka.Writer, positions map[partition]*position) error {
	heads, unread := kadm.Offsets{}, map[partition]*position{}
	for key, p := range positions {
		if p.unfinished() > 0 {
			heads.AddOffset(key.topic, key.index, p.next, -1)
			unread[key] = p
		}
	}
	if len(unread) == 0 {
		return nil
	}
	client, err := writer.NewClient(kgo.ConsumePartitions(heads.KOffsets()), kgo.KeepControlRecords(),
		kgo.FetchMaxPartitionBytes(16<<10), kgo.FetchMaxWait(100*time.Millisecond),
		// Only timestamps are needed, and the stub that replaces a record keeps its timestamp.
		kgo.WithDecompressor(writer.NewDecompressor()))
	if err != nil {
		return err
	}
	defer client.Close()
	for len(unread) > 0 {
		fetches := client.PollFetches(ctx)
		if failures := fetches.Errors(); len(failures) > 0 {
			return fmt.Errorf("read the oldest unfinished record of %s: %w", cmp.Or(failures[0].Topic, "each topic"), failures[0].Err)
		}
		read := map[string][]int32{}
		for record := range fetches.RecordsAll() {
			key := partition{record.Topic, record.Partition}
			if p := unread[key]; p != nil {
				p.overdue = max(time.Since(record.Timestamp)-writer.Prefix.DelayOf(key.topic), 0)
				delete(unread, key)
				read[key.topic] = append(read[key.topic], key.index)
			}
		}
		client.RemoveConsumePartitions(read)
	}
	return nil
}
