package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// SafeReplicas is the fewest that lose nothing, and go on working, while one broker is down.
const SafeReplicas = 3

// Replication is how many copies each partition gets on a cluster of so many brokers, and how many must have a record.
func (l Layout) Replication(brokers int) (replicas, inSync int) {
	replicas = cmp.Or(l.Replicas, min(brokers, SafeReplicas))
	if replicas < SafeReplicas {
		return replicas, 1
	}
	return replicas, 2
}

// Create makes the topics that are missing, and leaves the others as they are.
// Many processes may call it at once.
func (l Layout) Create(ctx context.Context, admin *kadm.Client) error {
	cluster, err := admin.Metadata(ctx)
	if err != nil {
		return fmt.Errorf("list topics: %w", err)
	}
	replicas, inSync := l.Replication(len(cluster.Brokers))
	for _, topic := range l.Topics() {
		if cluster.Topics.Has(topic.Name) {
			continue
		}
		answer, err := admin.CreateTopic(ctx, l.Partitions, int16(replicas), topic.configs(inSync), topic.Name)
		if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("create topic %s: %w", topic.Name, explainRefusal(err, answer.ErrMessage))
		}
	}
	return nil
}

// RehearseCreate asks Kafka whether it would create the topics that the survey found missing.
func (l Layout) RehearseCreate(ctx context.Context, admin *kadm.Client, survey Survey, brokers int) error {
	replicas, inSync := l.Replication(brokers)
	for _, topic := range l.Topics() {
		if !errors.Is(survey[topic.Name].Err, kerr.UnknownTopicOrPartition) {
			continue
		}
		answers, err := admin.ValidateCreateTopics(ctx, l.Partitions, int16(replicas), topic.configs(inSync), topic.Name)
		if err := cmp.Or(err, answers[topic.Name].Err); err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("%s: %w %s", topic.Name, err, answers[topic.Name].ErrMessage)
		}
	}
	return nil
}

func (t Topic) configs(inSync int) map[string]*string {
	configs := map[string]*string{InSyncSetting: new(strconv.Itoa(inSync))}
	for key, value := range t.Settings {
		configs[key] = &value
	}
	return configs
}

func explainRefusal(err error, brokersWords string) error {
	switch {
	case errors.Is(err, kerr.TopicAuthorizationFailed), errors.Is(err, kerr.ClusterAuthorizationFailed):
		return fmt.Errorf("%w Allow Create, or provision what hookferry topics --print lists and serve with --no-create-topics", err)
	case errors.Is(err, kerr.InvalidReplicationFactor):
		return fmt.Errorf("%w %s Check --replication-factor", err, brokersWords)
	case brokersWords != "":
		return fmt.Errorf("%w %s", err, brokersWords)
	}
	return err
}
