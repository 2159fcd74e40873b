package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// KafkaStatus is what the brokers know.
type KafkaStatus struct {
	Groups          []ConsumerGroup `json:"groups" nullable:"false"`
	WaitingRetries  int64           `json:"waiting_retries" doc:"Those that are not yet due. They are not lag."`
	OverflowEvents  int64           `json:"overflow_events" doc:"Events of tenants that are over their budget, which wait until the senders have room. They are not lag."`
	OverflowSeconds float64         `json:"overflow_seconds" doc:"How long the oldest of them has waited."`
	Rates           *Rates          `json:"rates,omitempty" doc:"Absent until this replica has watched Kafka for a second."`

	sample sample
}

// ConsumerGroup is the replicas of one service.
type ConsumerGroup struct {
	Service         string        `json:"service" enum:"fanout,sender,retrier,projector"`
	Group           string        `json:"group"`
	Rebalancing     bool          `json:"rebalancing"`
	Members         []GroupMember `json:"members" nullable:"false"`
	Partitions      int           `json:"partitions"`
	Lag             int64         `json:"lag" doc:"Records that are due and not finished, those under way included."`
	LagSeconds      float64       `json:"lag_seconds" doc:"How long the oldest of them has been due."`
	BehindRetention int64         `json:"behind_retention" doc:"Offsets that Kafka removed unread, until the service next runs."`
}

// Unused reports whether this is the retrier and no profile has retries. With no topic to read, its replicas join no group.
func (g ConsumerGroup) Unused() bool { return g.Service == topics.Retrier && g.Partitions == 0 }

// GroupMember is one replica of a service.
type GroupMember struct {
	ID         string `json:"id"`
	Host       string `json:"host"`
	Partitions int    `json:"partitions"`
	Lag        int64  `json:"lag"`
}

var consumingServices = []string{topics.Fanout, topics.Sender, topics.Retrier, topics.Projector}

func groupNames(prefix topics.Prefix) (groups []string) {
	for _, service := range consumingServices {
		groups = append(groups, prefix.Group(service))
	}
	return groups
}

// Group finds a service's group.
func (k *KafkaStatus) Group(service string) ConsumerGroup {
	return k.Groups[slices.Index(consumingServices, service)]
}

// ReadKafka asks the brokers at once, without a Reader's cache. The database is only asked about sources.
func ReadKafka(ctx context.Context, writer *kafka.Writer, sources *controldb.Sources) (*KafkaStatus, error) {
	groups := groupNames(writer.Prefix)
	described, err := writer.Admin().DescribeGroups(ctx, groups...)
	if err != nil {
		return nil, fmt.Errorf("describe the consumer groups: %w", err)
	}
	positions, err := readPositions(ctx, writer, groups, readSourcePositions(ctx, writer, sources))
	if err != nil {
		return nil, err
	}
	status := &KafkaStatus{sample: sampleOf(positions)}
	if err := findDue(ctx, writer, positions); err != nil {
		return nil, err
	}
	if err := findOverdue(ctx, writer, positions); err != nil {
		return nil, err
	}
	for i, service := range consumingServices {
		group := described[groups[i]]
		if group.Err != nil && !errors.Is(group.Err, kerr.GroupIDNotFound) {
			return nil, fmt.Errorf("describe the group %s: %w", groups[i], group.Err)
		}
		group.Group = groups[i]
		status.Groups = append(status.Groups, summarize(service, group, positions))
	}
	for _, p := range positions {
		status.WaitingRetries += p.end - max(p.due, p.next)
		if p.overflow {
			status.OverflowEvents += p.unfinished()
			status.OverflowSeconds = max(status.OverflowSeconds, p.overdueSeconds())
		}
	}
	return status, nil
}

func summarize(service string, described kadm.DescribedGroup, positions map[partition]*position) ConsumerGroup {
	group := ConsumerGroup{
		Service: service, Group: described.Group, Members: []GroupMember{},
		Rebalancing: strings.HasSuffix(described.State, "Rebalance"),
	}
	for _, p := range positions {
		if p.group == described.Group {
			group.Partitions++
			group.Lag += p.lag()
			group.BehindRetention += p.removed
			if !p.overflow {
				group.LagSeconds = max(group.LagSeconds, p.overdueSeconds())
			}
		}
	}
	for _, member := range described.Members {
		group.Members = append(group.Members, summarizeMember(member, positions))
	}
	return group
}

func summarizeMember(described kadm.DescribedGroupMember, positions map[partition]*position) GroupMember {
	member := GroupMember{ID: described.MemberID, Host: strings.TrimPrefix(described.ClientHost, "/")}
	assigned, ok := described.Assigned.AsConsumer()
	if !ok {
		return member
	}
	for _, topic := range assigned.Topics {
		for _, index := range topic.Partitions {
			if p := positions[partition{topic.Topic, index}]; p != nil {
				member.Partitions++
				member.Lag += p.lag()
			}
		}
	}
	return member
}
