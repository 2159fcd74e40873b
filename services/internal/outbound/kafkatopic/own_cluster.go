package kafkatopic

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

const maxClusterIDAge = time.Minute

var errOwnTopic = &queue.Refusal{Status: http.StatusForbidden, Advice: "Nothing was sent: this topic cannot be a destination. Use a topic of your own."}

// ownCluster keeps partners from the topics that Hookferry reads, where they could forge other tenants' events. It knows the
// operator's Kafka by its id, which is the same under every name and address.
type ownCluster struct {
	kafka *kafka.Writer
	id    atomic.Pointer[clusterID]
}

type clusterID struct {
	id      string
	askedAt time.Time
}

// forbiddenCluster returns our cluster's id if Hookferry reads a topic of that name, and otherwise nil.
func (o *ownCluster) forbiddenCluster(ctx context.Context, topic string) (*string, error) {
	if !strings.HasPrefix(topic, string(o.kafka.Prefix)+".") && !o.kafka.IsSource(topic) {
		return nil, nil
	}
	known := o.id.Load()
	if known == nil || time.Since(known.askedAt) > maxClusterIDAge {
		metadata, err := o.kafka.Admin().BrokerMetadata(ctx)
		if err != nil {
			return nil, fmt.Errorf("ask our own Kafka for its cluster id: %w", err)
		}
		known = &clusterID{metadata.Cluster, time.Now()}
		o.id.Store(known)
	}
	return &known.id, nil
}

// checkCluster runs on every connection, because a partner's broker can advertise any other as a leader.
func (c *conn) checkCluster(ctx context.Context, forbidden string) error {
	m, err := c.metadata(ctx)
	if err == nil && m.clusterID == forbidden {
		return errOwnTopic
	}
	return err
}
