package fanout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// searchInterval is how long a source's new topic goes unnoticed. A pattern needs the list of all topics, so each topic of the
	// cluster adds searchIntervalPerTopic.
	searchInterval, searchIntervalPerTopic, maxSearchInterval = time.Second, 2 * time.Millisecond, 30 * time.Second
	// concurrentStarts keeps a topic whose broker hangs from holding up the others.
	concurrentStarts = 8
)

var (
	errNoTopic = errors.New("the topic does not exist")
	errNoMatch = errors.New("no topic that Hookferry may see matches the pattern")
	errNotYet  = errors.New("its start is still to come")
)

// sourceStarter finds the sources' topics, and decides where each is read from. Only one goroutine calls it.
type sourceStarter struct {
	*fanout
	firstRuns map[*source.Source]controldb.SourceRun
	// topics has each topic of a source that the last search found.
	topics map[string]*sourceTopic
	// clusterTopics counts all topics, if there is a pattern.
	clusterTopics int
}

// sourceTopic is a topic that at least one source reads.
type sourceTopic struct {
	name string
	// id is empty if the topic does not exist, or cannot be looked at.
	id string
	// readable says that the topic has a stored position, and started that so has each of its sources.
	readable, started bool
	// err is why it has not started.
	err error
}

func (f *fanout) newSourceStarter() *sourceStarter {
	return &sourceStarter{fanout: f, firstRuns: map[*source.Source]controldb.SourceRun{}, topics: map[string]*sourceTopic{}}
}

// ResolveStarts tries once to resolve each source's start. Call it before the process reports ready, so that "latest" includes
// every record produced after that. It fails only for a start that can never be honoured; Run retries the rest.
func ResolveStarts(ctx context.Context, config Config) error {
	s := newFanout(config).newSourceStarter()
	_ = s.search(ctx, func(origins []source.Origin) bool {
		// A pattern's first run has fixed its start, and it may have thousands of topics.
		return len(origins) > 1 || origins[0].Source.Pattern == nil
	})
	for _, topic := range s.topics {
		if errors.Is(topic.err, errStartPassed) {
			return fmt.Errorf("sources: %w", topic.err)
		}
	}
	return nil
}

// startSources sends the readable topics whenever they change, so that no source waits for another. Call stop after the
// consumer's last commit.
func (f *fanout) startSources(ctx context.Context) (readable <-chan []string, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	changes := make(chan []string)
	var running sync.WaitGroup
	running.Go(func() { f.newSourceStarter().run(ctx, changes) })
	running.Go(func() { f.problems.report(ctx, f.Positions) })
	running.Go(func() { background.Every(ctx, positionSaveInterval, f.savePositions) })
	return changes, func() {
		cancel()
		running.Wait()
		f.savePositions(context.WithoutCancel(ctx))
	}
}

// run returns early once every source has started, unless one has a pattern.
func (s *sourceStarter) run(ctx context.Context, changes chan<- []string) {
	for _, each := range s.Sources {
		if time.Now().Before(each.Start.Time) {
			s.Log.Info("a source waits for its start", "source", each.String(), "start", each.Start.String())
		}
	}
	for sent := []string(nil); ctx.Err() == nil; {
		err := s.search(ctx, func([]source.Origin) bool { return true })
		if ctx.Err() != nil {
			return
		}
		s.noteProblems(err)
		readable, unfinished := s.readable()
		if !slices.Equal(readable, sent) {
			s.logChanges(sent, readable)
			select {
			case changes <- readable:
				sent = readable
			case <-ctx.Done():
			}
		}
		if err == nil && !unfinished && !s.hasPattern() {
			return
		}
		background.Sleep(ctx, min(searchInterval+time.Duration(s.clusterTopics)*searchIntervalPerTopic, maxSearchInterval))
	}
}

func (s *sourceStarter) hasPattern() bool {
	return slices.ContainsFunc(s.Sources, func(each *source.Source) bool { return each.Pattern != nil })
}

// search updates the topics, and starts the wanted ones that have not started. It returns an error that concerns all of them.
func (s *sourceStarter) search(ctx context.Context, wanted func([]source.Origin) bool) error {
	if err := s.findTopics(ctx); err != nil {
		return err
	}
	if err := s.recordFirstRuns(ctx); err != nil {
		return err
	}
	positions := sync.OnceValues(func() (map[string]controldb.SourcePosition, error) {
		ctx, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		return s.Positions.Positions(ctx)
	})
	var starting errgroup.Group
	starting.SetLimit(concurrentStarts)
	for _, topic := range s.topics {
		if topic.started || topic.err != nil || !wanted(s.reader.OriginsOf(topic.name)) {
			continue
		}
		starting.Go(func() error {
			stored, err := positions()
			if err == nil {
				topic.err = s.start(ctx, topic, stored)
				topic.started = topic.err == nil
			}
			return err
		})
	}
	return starting.Wait()
}

// readable lists the topics that can be read, in order, and reports whether any topic has yet to start.
func (s *sourceStarter) readable() (names []string, unfinished bool) {
	for _, topic := range s.topics {
		if unfinished = unfinished || !topic.started; topic.readable {
			names = append(names, topic.name)
		}
	}
	slices.Sort(names)
	return names, unfinished
}

func (s *sourceStarter) logChanges(before, now []string) {
	for _, name := range now {
		if _, known := slices.BinarySearch(before, name); !known {
			s.Log.Info("reading a source", "topic", name)
			s.warnIfUnintended(name)
		}
	}
	for _, name := range before {
		if _, stays := slices.BinarySearch(now, name); !stays {
			s.Log.Info("a topic of a pattern was deleted, or may no longer be seen", "topic", name)
		}
	}
}

func (s *sourceStarter) warnIfUnintended(topic string) {
	for _, origin := range s.reader.OriginsOf(topic) {
		if pattern := origin.Source.Pattern; pattern != nil && pattern.LooksUnintended(topic) {
			s.Log.Warn("a pattern matches a topic that may not be meant: "+topics.DotAdvice, "pattern", pattern.String(), "topic", topic)
		}
	}
}
