package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// problem is something wrong with a topic. It does not name the topic, so that topics with the same problem share a finding.
type problem struct {
	level        Level
	message, fix string
}

func (c Config) checkTopics(out *collector, survey topics.TopicInfos) {
	var problems []problem
	topicsWith := map[problem][]string{}
	record := func(name string, found []problem) {
		for _, f := range found {
			if topicsWith[f] == nil {
				problems = append(problems, f)
			}
			topicsWith[f] = append(topicsWith[f], name)
		}
	}
	own := slices.DeleteFunc(c.Kafka.Topics(), func(topic topics.Topic) bool { return topic.OnDemand && survey[topic.Name].Err != nil })
	for _, topic := range own {
		record(topic.Name, c.ownTopicProblems(topic, survey[topic.Name]))
	}
	for _, source := range c.Kafka.Sources {
		record(source, sourceProblems(survey[source]))
	}
	if c.Kafka.Require(survey) == nil {
		out.ok("all %d topics exist", len(own))
	}
	for _, f := range problems {
		names := shortList(topicsWith[f])
		if slices.EqualFunc(topicsWith[f], own, func(name string, topic topics.Topic) bool { return name == topic.Name }) {
			names = fmt.Sprintf("all %d topics", len(own))
		}
		out.add(f.level, f.message+": "+names, f.fix)
	}
}

func (c Config) ownTopicProblems(topic topics.Topic, found topics.TopicInfo) []problem {
	switch {
	case errors.Is(found.Err, kerr.TopicAuthorizationFailed):
		return []problem{{Fault, "not allowed to see", grantACLs}}
	case found.Err != nil && c.CreatesTopics:
		return []problem{{Warning, "missing", "run hookferry topics, or let serve create them"}}
	case found.Err != nil:
		return []problem{{Fault, "missing", "create them as hookferry topics --print lists them"}}
	}
	return slices.Concat(
		permissionProblems(found, kmsg.ACLOperationRead, kmsg.ACLOperationWrite),
		c.settingProblems(topic, found),
		c.replicationProblems(found),
	)
}

func sourceProblems(found topics.TopicInfo) []problem {
	switch {
	case errors.Is(found.Err, kerr.TopicAuthorizationFailed):
		return []problem{{Fault, "not allowed to see", grantACLs}}
	case found.Err != nil:
		return []problem{{Fault, "a source's topic is missing", "have its owner create it, or correct its name in the config file"}}
	}
	return permissionProblems(found, kmsg.ACLOperationRead)
}

func permissionProblems(found topics.TopicInfo, needed ...kmsg.ACLOperation) (problems []problem) {
	for _, operation := range needed {
		if found.Forbids(operation) {
			name := operation.String()
			problems = append(problems, problem{Fault, "not allowed to " + name[:1] + strings.ToLower(name[1:]), grantACLs})
		}
	}
	return problems
}

func (c Config) replicationProblems(found topics.TopicInfo) (problems []problem) {
	replicas := found.Replicas()
	if replicas == 0 {
		return nil // A service that only speaks Kafka's protocol may list none.
	}
	inSync, hasLeaders := replicas, true
	for _, partition := range found.Partitions {
		inSync, hasLeaders = min(inSync, len(partition.ISR)), hasLeaders && partition.Leader >= 0
	}
	wanted := c.Kafka.Replication(topics.SafeReplicas)
	if replicas < wanted {
		problems = append(problems, problem{Warning, fmt.Sprintf("the replication factor is %d, so losing a broker can lose or stop deliveries", replicas),
			fmt.Sprintf("give each partition %d replicas with kafka-reassign-partitions.sh, or accept the risk with --replication-factor=%d", wanted, replicas)})
	}
	needed, known := found.Settings.Number(topics.InSyncSetting)
	switch {
	case int(needed) > replicas:
		problems = append(problems, problem{Fault, "min.insync.replicas is above the replication factor, so writes can be refused", alterCommand(topics.InSyncSetting, max(replicas-1, 1))})
	case !hasLeaders || inSync < int(needed):
		problems = append(problems, problem{Fault, "a partition has no leader, or too few replicas in sync to take writes", "bring the brokers that are down back up"})
	case inSync < replicas:
		problems = append(problems, problem{Warning, "a replica is out of sync", "bring the brokers that are down or behind back up"})
	}
	switch {
	case known && needed < 2 && replicas >= topics.SafeReplicas:
		problems = append(problems, problem{Warning, "min.insync.replicas is 1, so an acknowledged record may be on one broker only", alterCommand(topics.InSyncSetting, 2)})
	case int(needed) == replicas && replicas > 1:
		problems = append(problems, problem{Warning, "min.insync.replicas is all the replicas, so restarting a broker stops writes", alterCommand(topics.InSyncSetting, replicas-1)})
	}
	return problems
}
