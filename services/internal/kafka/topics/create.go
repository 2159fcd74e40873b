package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// SafeReplicas is the lowest replication factor that loses nothing, and keeps working, while one broker is down.
const SafeReplicas = 3

// listInterval is how often awaitListed polls.
const listInterval = 100 * time.Millisecond

// Replication returns the replication factor and min.insync.replicas for a cluster with this many brokers.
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
	var created []string
	for _, topic := range l.Topics() {
		if cluster.Topics.Has(topic.Name) {
			continue
		}
		response, err := admin.CreateTopic(ctx, l.Partitions, int16(replicas), topic.configs(inSync), topic.Name)
		if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("create topic %s: %w", topic.Name, explainRefusal(err, response.ErrMessage))
		}
		created = append(created, topic.Name)
	}
	return awaitListed(ctx, admin, created)
}

// awaitListed waits until the brokers list the topics. The controller responds before a busy broker knows of a new topic,
// and a producer gives up after a few "unknown topic" errors.
func awaitListed(ctx context.Context, admin *kadm.Client, names []string) error {
	for len(names) > 0 {
		listed, err := admin.ListTopics(ctx, names...)
		if errors.Is(err, kerr.TopicAuthorizationFailed) {
			return nil // A principal may be allowed to create a topic but not to describe it.
		}
		if err != nil {
			return fmt.Errorf("wait for the brokers to list %s: %w", names[0], err)
		}
		if names = slices.DeleteFunc(names, listed.Has); len(names) > 0 {
			time.Sleep(listInterval)
		}
	}
	return nil
}

// ValidateCreate asks Kafka whether it would create the missing topics. It creates nothing.
func (l Layout) ValidateCreate(ctx context.Context, admin *kadm.Client, infos TopicInfos, brokers int) error {
	replicas, inSync := l.Replication(brokers)
	for _, topic := range l.Topics() {
		if !errors.Is(infos[topic.Name].Err, kerr.UnknownTopicOrPartition) {
			continue
		}
		responses, err := admin.ValidateCreateTopics(ctx, l.Partitions, int16(replicas), topic.configs(inSync), topic.Name)
		if err := cmp.Or(err, responses[topic.Name].Err); err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("%s: %w %s", topic.Name, err, responses[topic.Name].ErrMessage)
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

func explainRefusal(err error, brokerMessage string) error {
	switch {
	case errors.Is(err, kerr.TopicAuthorizationFailed), errors.Is(err, kerr.ClusterAuthorizationFailed):
		return fmt.Errorf("%w Allow Create, or provision what hookferry topics --print lists and serve with --no-create-topics", err)
	case errors.Is(err, kerr.InvalidReplicationFactor):
		return fmt.Errorf("%w %s Check --replication-factor", err, brokerMessage)
	case brokerMessage != "":
		return fmt.Errorf("%w %s", err, brokerMessage)
	}
	return err
}
