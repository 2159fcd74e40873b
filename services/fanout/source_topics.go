package fanout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

var errMayNotRead = errors.New("not allowed to Read it; hookferry topics --print lists the ACLs")

// findTopics brings the topics up to date: their ids, and for those that have not started, what is wrong with them.
func (s *sourceStarter) findTopics(ctx context.Context) error {
	found := map[string]*sourceTopic{}
	for _, each := range s.Sources {
		if each.Pattern == nil && found[each.Topic] == nil {
			found[each.Topic] = s.lookUpNamed(ctx, each.Topic)
		}
	}
	err := s.findMatches(ctx, found)
	if err != nil {
		// The matches that are known stay.
		maps.Copy(s.topics, found)
		return fmt.Errorf("list topics: %w", err)
	}
	s.topics = found
	return nil
}

// known returns the topic as the last search left it, but without its error.
func (s *sourceStarter) known(name string) *sourceTopic {
	if topic := s.topics[name]; topic != nil {
		topic.err = nil
		return topic
	}
	return &sourceTopic{name: name}
}

func (s *sourceStarter) lookUpNamed(ctx context.Context, name string) *sourceTopic {
	topic := s.known(name)
	if topic.started {
		return topic
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	listed, err := s.Kafka.Admin().ListTopics(ctx, name)
	if topic.id, topic.err = "", err; err == nil {
		topic.update(listed[name])
	}
	return topic
}

func (s *sourceStarter) findMatches(ctx context.Context, found map[string]*sourceTopic) error {
	if !s.hasPattern() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	listed, err := s.Kafka.Admin().ListTopics(ctx)
	if err != nil {
		return err
	}
	s.clusterTopics = len(listed)
	var unstarted []string
	for name := range listed {
		if found[name] == nil && (s.topics[name] != nil || s.matchesPattern(name)) {
			if found[name] = s.known(name); !found[name].started {
				unstarted = append(unstarted, name)
			}
		}
	}
	if len(unstarted) == 0 {
		return nil
	}
	// A pattern may match topics that are not meant for us. Permissions are costly for the broker, so they are asked for only here.
	if listed, err = s.Kafka.Admin().ListTopics(kadm.WithAuthorizedOps(ctx), unstarted...); err != nil {
		return err
	}
	for _, name := range unstarted {
		found[name].update(listed[name])
	}
	return nil
}

func (s *sourceStarter) matchesPattern(name string) bool {
	return slices.ContainsFunc(s.Sources, func(each *source.Source) bool {
		return each.Pattern != nil && each.Pattern.Matches(name, s.Kafka.Prefix)
	})
}

func (t *sourceTopic) update(detail kadm.TopicDetail) {
	t.id, t.err = idOf(detail), detail.Err
	if errors.Is(t.err, kerr.UnknownTopicOrPartition) {
		t.err = nil
	} else if (topics.TopicInfo{Allowed: detail.AuthorizedOperations}).Forbids(kmsg.ACLOperationRead) {
		t.err = errMayNotRead
	}
}

// idOf is empty if there is no such topic.
func idOf(detail kadm.TopicDetail) string {
	if detail.Topic == "" || detail.Err != nil {
		return ""
	}
	return detail.ID.String()
}
