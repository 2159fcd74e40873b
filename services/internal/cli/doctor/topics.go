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

// flaw is what is wrong with a topic. It does not name the topic, so that those with the same flaw share a finding.
type flaw struct {
	level         Level
	message, mend string
}

func (c Config) judgeTopics(n *notes, survey topics.Survey) {
	var flaws []flaw
	having := map[flaw][]string{}
	note := func(name string, found []flaw) {
		for _, f := range found {
			if having[f] == nil {
				flaws = append(flaws, f)
			}
			having[f] = append(having[f], name)
		}
	}
	own := c.Kafka.Topics()
	for _, topic := range own {
		note(topic.Name, c.ownFlaws(topic, survey[topic.Name]))
	}
	for _, source := range c.Kafka.Sources {
		note(source, sourceFlaws(survey[source]))
	}
	if c.Kafka.Require(survey) == nil {
		n.ok("all %d topics exist", len(own))
	}
	for _, f := range flaws {
		names := list(having[f])
		if slices.EqualFunc(having[f], own, func(name string, topic topics.Topic) bool { return name == topic.Name }) {
			names = fmt.Sprintf("all %d topics", len(own))
		}
		n.add(f.level, f.message+": "+names, f.mend)
	}
}

func (c Config) ownFlaws(topic topics.Topic, found topics.Found) []flaw {
	switch {
	case errors.Is(found.Err, kerr.TopicAuthorizationFailed):
		return []flaw{{Fault, "not allowed to see", grantACLs}}
	case found.Err != nil && c.CreatesTopics:
		return []flaw{{Warning, "missing", "run hookferry topics, or let serve create them"}}
	case found.Err != nil:
		return []flaw{{Fault, "missing", "create them as hookferry topics --print lists them"}}
	}
	return slices.Concat(
		permissionFlaws(found, kmsg.ACLOperationRead, kmsg.ACLOperationWrite),
		c.settingFlaws(topic, found),
		c.replicationFlaws(found),
	)
}

func sourceFlaws(found topics.Found) []flaw {
	switch {
	case errors.Is(found.Err, kerr.TopicAuthorizationFailed):
		return []flaw{{Fault, "not allowed to see", grantACLs}}
	case found.Err != nil:
		return []flaw{{Fault, "a source's topic is missing", "have its owner create it, or correct its name in the config file"}}
	}
	return permissionFlaws(found, kmsg.ACLOperationRead)
}

func permissionFlaws(found topics.Found, needed ...kmsg.ACLOperation) (flaws []flaw) {
	for _, operation := range needed {
		if found.Forbids(operation) {
			name := operation.String()
			flaws = append(flaws, flaw{Fault, "not allowed to " + name[:1] + strings.ToLower(name[1:]), grantACLs})
		}
	}
	return flaws
}

func (c Config) replicationFlaws(found topics.Found) (flaws []flaw) {
	if len(found.Partitions) == 0 {
		return nil
	}
	replicas, inSync, led := len(found.Partitions[0].Replicas), len(found.Partitions[0].ISR), true
	for _, partition := range found.Partitions {
		replicas, inSync, led = min(replicas, len(partition.Replicas)), min(inSync, len(partition.ISR)), led && partition.Leader >= 0
	}
	wanted, _ := c.Kafka.Replication(topics.SafeReplicas)
	if replicas < wanted {
		flaws = append(flaws, flaw{Warning, fmt.Sprintf("the replication factor is %d, so losing a broker can lose or stop deliveries", replicas),
			fmt.Sprintf("give each partition %d replicas with kafka-reassign-partitions.sh, or accept the risk with --replication-factor=%d", wanted, replicas)})
	}
	needed, known := found.Number(topics.InSyncSetting)
	switch {
	case int(needed) > replicas:
		flaws = append(flaws, flaw{Fault, "min.insync.replicas is above the replication factor, so writes can be refused", set(topics.InSyncSetting, max(replicas-1, 1))})
	case !led || inSync < int(needed):
		flaws = append(flaws, flaw{Fault, "a partition has no leader, or too few replicas in sync to take writes", "bring the brokers that are down back up"})
	case inSync < replicas:
		flaws = append(flaws, flaw{Warning, "a replica is out of sync", "bring the brokers that are down or behind back up"})
	}
	switch {
	case known && needed < 2 && replicas >= topics.SafeReplicas:
		flaws = append(flaws, flaw{Warning, "min.insync.replicas is 1, so an acknowledged record may be on one broker only", set(topics.InSyncSetting, 2)})
	case int(needed) == replicas && replicas > 1:
		flaws = append(flaws, flaw{Warning, "min.insync.replicas is all the replicas, so restarting a broker stops writes", set(topics.InSyncSetting, replicas-1)})
	}
	return flaws
}

func list(names []string) string { return strings.Join(names, ", ") }
