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

// Found is a topic as the cluster has it.
type Found struct {
	// Err is why the topic is not to be seen: it is missing, or may not be described.
	Err        error
	Partitions []kmsg.MetadataResponseTopicPartition
	// Allowed is what the client may do with it, and empty if the broker does not tell.
	Allowed []kmsg.ACLOperation
	// Settings is nil if they may not be described.
	Settings map[string]string
}

// Forbids is false if the broker does not tell what is allowed.
func (f Found) Forbids(operation kmsg.ACLOperation) bool {
	return len(f.Allowed) > 0 && !slices.Contains(f.Allowed, operation) && !slices.Contains(f.Allowed, kmsg.ACLOperationAll)
}

// Number reads a numeric setting.
func (f Found) Number(setting string) (value int64, known bool) {
	value, err := strconv.ParseInt(f.Settings[setting], 10, 64)
	return value, err == nil
}

// Survey is what was found of each topic, by name.
type Survey map[string]Found

// Survey looks at the layout's topics and sources, and changes nothing. It
// makes its own requests, because kadm drops a whole answer for one refused topic.
func (l Layout) Survey(ctx context.Context, client *kgo.Client) (Survey, error) {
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
	settings, survey := settingsByTopic(described), Survey{}
	for _, topic := range listed.Topics {
		if topic.Topic != nil {
			survey[*topic.Topic] = Found{
				Err: kerr.ErrorForCode(topic.ErrorCode), Partitions: topic.Partitions,
				Allowed: kadm.DecodeACLOperations(topic.AuthorizedOperations), Settings: settings[*topic.Topic],
			}
		}
	}
	return survey, nil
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

// absent sorts the layout's own topics that cannot be seen into those that do not exist, and those that the client may not see.
func (l Layout) absent(survey Survey) (missing, forbidden []string) {
	for _, topic := range l.Topics() {
		switch err := survey[topic.Name].Err; {
		case errors.Is(err, kerr.TopicAuthorizationFailed):
			forbidden = append(forbidden, topic.Name)
		case err != nil:
			missing = append(missing, topic.Name)
		}
	}
	return missing, forbidden
}

// Require fails, and names them, if any of the layout's own topics are absent.
func (l Layout) Require(survey Survey) error {
	missing, forbidden := l.absent(survey)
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

// Within fits batches and dead letters to topics that someone else has sized.
// It never goes below what one event needs, so that raising a limit helps without a restart.
func (l Layout) Within(survey Survey, least int) Layout {
	l.ceilings = map[string]int{}
	for name, found := range survey {
		if size, known := found.Number(SizeSetting); known {
			l.ceilings[name] = max(int(size), least)
		}
	}
	return l
}
