package doctor

import (
	"fmt"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func (c Config) settingProblems(topic topics.Topic, found topics.TopicInfo) (problems []problem) {
	if found.Settings == nil {
		return []problem{{Warning, "DescribeConfigs is denied or not supported, so the settings went unchecked", grantACLs}}
	}
	for _, shortfall := range c.Kafka.Shortfalls(topic, found.Settings) {
		p := problem{Warning, shortfall.Risk, alterCommand(shortfall.Setting, shortfall.Want)}
		switch {
		case shortfall.Severe:
			p.level = levelIfAutoFixed(shortfall.Correctable() && c.CreatesTopics && !found.Forbids(kmsg.ACLOperationAlterConfigs))
		case shortfall.Setting == topics.RetentionSetting && topic.Delay > 0:
			// The value differs for each delay topic, and they should share a finding.
			p.fix = "raise retention.ms to the delay and 7 days, as hookferry topics --print lists it"
		}
		problems = append(problems, p)
	}
	if changes := c.Kafka.PayloadRetentionChanges(topic.Name, found.Settings); len(changes) > 0 {
		fix := changes.AlterCommand(topic.Name)
		if c.CreatesTopics && !found.Forbids(kmsg.ACLOperationAlterConfigs) {
			fix = "start the projector with these flags, or run " + fix
		}
		problems = append(problems, problem{Warning, "payloads are kept for longer than --payload-retention", fix})
	}
	return problems
}

func alterCommand[T string | int](setting string, value T) string {
	return topics.Settings{setting: fmt.Sprint(value)}.AlterCommand("TOPIC")
}
