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
		configs := map[string]*string{InSyncSetting: new(strconv.Itoa(inSync))}
		for key, value := range topic.Settings {
			configs[key] = &value
		}
		answer, err := admin.CreateTopic(ctx, l.Partitions, int16(replicas), configs, topic.Name)
		if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("create topic %s: %w", topic.Name, explainRefusal(err, answer.ErrMessage))
		}
	}
	return nil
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
