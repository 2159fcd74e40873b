package consumer

import (
	"context"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// topicCheckTimeout keeps a broker that hangs from holding up commits.
const topicCheckTimeout = 500 * time.Millisecond

// dropDeleted removes the positions in topics that have been deleted. Before Kafka 4.2, a commit has only the topic's name,
// so it would skip the first records of a new topic with that name. The client checks this too, but against metadata that
// can be seconds old.
func (l *loop) dropDeleted(ctx context.Context, moved snapshots) {
	var request kmsg.MetadataRequest
	for topic := range moved.offsets() {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &topic})
	}
	ctx, cancel := context.WithTimeout(ctx, topicCheckTimeout)
	defer cancel()
	response, err := request.RequestWith(ctx, l.client)
	if err != nil {
		return
	}
	current := map[string]kmsg.MetadataResponseTopic{}
	for _, now := range response.Topics {
		if now.Topic != nil {
			current[*now.Topic] = now
		}
	}
	var unknown [16]byte
	maps.DeleteFunc(moved, func(key partitionKey, saved snapshot) bool {
		now := current[key.topic]
		replaced := saved.topicID != unknown && now.TopicID != unknown && saved.topicID != now.TopicID
		return replaced || now.ErrorCode == kerr.UnknownTopicOrPartition.Code
	})
}
