package topics

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// TopicInfo is what the cluster reports about one topic.
type TopicInfo struct {
	// Err is set if the topic is missing, or may not be described.
	Err        error
	Partitions []kmsg.MetadataResponseTopicPartition
	// Allowed lists the operations that the client may do. It is empty if the broker does not report them.
	Allowed []kmsg.ACLOperation
	// Settings is nil if they may not be described.
	Settings map[string]string
}

// Forbids reports whether the operation is known to be denied.
func (f TopicInfo) Forbids(operation kmsg.ACLOperation) bool {
	return len(f.Allowed) > 0 && !slices.Contains(f.Allowed, operation) && !slices.Contains(f.Allowed, kmsg.ACLOperationAll)
}

// Number reads a numeric setting.
func (f TopicInfo) Number(setting string) (value int64, known bool) {
	value, err := strconv.ParseInt(f.Settings[setting], 10, 64)
	return value, err == nil
}

// TopicInfos holds what the cluster reports about each topic, by name.
type TopicInfos map[string]TopicInfo

// Describe fetches the metadata and settings of the layout's topics and sources. It makes its own requests, because kadm drops
// the whole response if one topic is denied.
func (l Layout) Describe(ctx context.Context, client *kgo.Client) (TopicInfos, error) {
	metadata, configs := kmsg.NewPtrMetadataRequest(), kmsg.NewPtrDescribeConfigsRequest()
	metadata.IncludeTopicAuthorizedOperations = true
	for _, topic := range l.Topics() {
		metadata.Topics = append(metadata.Topics, kmsg.MetadataRequestTopic{Topic: &topic.Name})
		configs.Resources = append(configs.Resources, kmsg.DescribeConfigsRequestResource{ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: topic.Name})
	}
	for _, source := range l.Sources {
		metadata.Topics = append(metadata.Topics, kmsg.MetadataRequestTopic{Topic: &source})
	}
	listed, err := metadata.RequestWith(ctx, client)
	if err != nil {
		return nil, fmt.Errorf("list topics: %w", err)
	}
	described, err := configs.RequestWith(ctx, client)
	if err != nil {
		return nil, fmt.Errorf("read the topics' settings: %w", err)
	}
	settings, infos := settingsByTopic(described), TopicInfos{}
	for _, topic := range listed.Topics {
		if topic.Topic != nil {
			infos[*topic.Topic] = TopicInfo{
				Err: kerr.ErrorForCode(topic.ErrorCode), Partitions: topic.Partitions,
				Allowed: kadm.DecodeACLOperations(topic.AuthorizedOperations), Settings: settings[*topic.Topic],
			}
		}
	}
	return infos, nil
}

func settingsByTopic(described *kmsg.DescribeConfigsResponse) map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, topic := range described.Resources {
		if topic.ErrorCode != 0 {
			continue
		}
		all[topic.ResourceName] = map[string]string{}
		for _, setting := range topic.Configs {
			if setting.Value != nil {
				all[topic.ResourceName][setting.Name] = *setting.Value
			}
		}
	}
	return all
}

// Require returns an error that names the layout's own topics that are missing or denied, if there are any.
func (l Layout) Require(infos TopicInfos) error {
	var missing, forbidden []string
	for _, topic := range l.Topics() {
		switch err := infos[topic.Name].Err; {
		case errors.Is(err, kerr.TopicAuthorizationFailed):
			forbidden = append(forbidden, topic.Name)
		case err != nil:
			missing = append(missing, topic.Name)
		}
	}
	var causes []string
	if len(missing) > 0 {
		causes = append(causes, "missing: "+strings.Join(missing, ", "))
	}
	if len(forbidden) > 0 {
		causes = append(causes, "not allowed to see: "+strings.Join(forbidden, ", "))
	}
	if len(causes) == 0 {
		return nil
	}
	return fmt.Errorf("%s; hookferry topics --print lists the topics and ACLs to provision", strings.Join(causes, "; "))
}

// WithTopicLimits caps batches and dead letters at the topics' actual size limits. No cap is below minBytes, which one event
// needs, so that raising a limit that is too low takes effect without a restart.
func (l Layout) WithTopicLimits(infos TopicInfos, minBytes int) Layout {
	l.fixedLimits = map[string]int{}
	for name, info := range infos {
		if size, known := info.Number(SizeSetting); known {
			l.fixedLimits[name] = max(int(size), minBytes)
		}
	}
	return l
}
