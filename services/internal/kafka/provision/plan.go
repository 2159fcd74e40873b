// Package provision lists the topics, groups and ACLs that an installation needs, for whoever creates them.
package provision

import (
	"maps"
	"slices"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Plan is everything that must exist in Kafka when Hookferry may not create topics.
type Plan struct {
	Topics []Topic `json:"topics"`
	// Sources are other systems' topics, which must exist.
	Sources []string `json:"sources"`
	// SourcePatterns select further such topics, which may come later.
	SourcePatterns []SourcePattern `json:"source_patterns,omitempty"`
	Groups         []string        `json:"groups"`
	ACLs           []ACL           `json:"acls"`
}

// Topic is one topic to create.
type Topic struct {
	Name              string            `json:"name"`
	Partitions        int32             `json:"partitions"`
	ReplicationFactor int               `json:"replication_factor"`
	Config            map[string]string `json:"config"`
}

// SourcePattern is a source's regular expression.
type SourcePattern struct {
	Pattern string `json:"pattern"`
	// Note is set if the plan has no ACL for the pattern.
	Note string `json:"note,omitempty"`
}

// noACL is for a pattern that only an ACL on all topics would cover, which is not for Hookferry to ask for.
const noACL = "it does not begin with fixed text, so no ACL is listed; allow Read and Describe on its topics"

// ACL allows a principal some operations on a resource.
type ACL struct {
	Principal string `json:"principal"`
	// ResourceType is topic or group.
	ResourceType string `json:"resource_type"`
	Name         string `json:"name"`
	// PatternType is literal or prefixed.
	PatternType string   `json:"pattern_type"`
	Operations  []string `json:"operations"`
}

// NewPlan assumes that the cluster has enough brokers for the layout's replicas.
func NewPlan(layout topics.Layout, principal string) Plan {
	plan := Plan{Sources: append([]string{}, layout.Sources...), Groups: layout.Prefix.AllGroups()}
	allow := func(resourceType, name, patternType string, operations ...string) {
		plan.ACLs = append(plan.ACLs, ACL{principal, resourceType, name, patternType, operations})
	}
	// Every topic is both written and read. DescribeConfigs is for the size limits, and for doctor.
	own := []string{"Read", "Write", "Describe", "DescribeConfigs"}
	replicas := layout.Replication(topics.SafeReplicas)
	for _, topic := range layout.Topics() {
		config := maps.Clone(topic.Settings)
		config[topics.InSyncSetting] = topics.InSync(replicas)
		plan.Topics = append(plan.Topics, Topic{topic.Name, topic.Partitions, replicas, config})
		if !layout.Prefix.IsRetry(topic.Name) {
			allow("topic", topic.Name, "literal", own...)
		}
	}
	// A prefix, so that the retries of a profile that is removed are still seen and sent.
	allow("topic", layout.Prefix.RetryStem(), "prefixed", own...)
	for _, source := range layout.Sources {
		allow("topic", source, "literal", "Read", "Describe")
	}
	var stems []string
	for _, pattern := range layout.SourcePatterns {
		listed := SourcePattern{Pattern: pattern.String()}
		if stems = append(stems, pattern.Stems()...); len(pattern.Stems()) == 0 {
			listed.Note = noACL
		}
		plan.SourcePatterns = append(plan.SourcePatterns, listed)
	}
	slices.Sort(stems)
	for _, stem := range slices.Compact(stems) {
		allow("topic", stem, "prefixed", "Read", "Describe")
	}
	for _, group := range plan.Groups {
		allow("group", group, "literal", "Read", "Describe")
	}
	return plan
}
