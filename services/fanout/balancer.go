package fanout

import (
	"maps"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// balancer is the client's default, except that it spreads the overflow topic by itself. The default
// counts all partitions alike, and could leave one replica with all the events and another with only overflow.
type balancer struct {
	kgo.GroupBalancer
	overflow string
}

func newBalancer(overflow string) balancer {
	return balancer{kgo.CooperativeStickyBalancer(), overflow}
}

// MemberBalancer is called on the group's leader.
func (b balancer) MemberBalancer(members []kmsg.JoinGroupResponseMember) (kgo.GroupMemberBalancer, map[string]struct{}, error) {
	group, err := kgo.NewConsumerBalancer(b, members)
	if err != nil {
		return nil, nil, err
	}
	return group, group.MemberTopics(), nil
}

// Balance is given each topic's number of partitions.
func (b balancer) Balance(group *kgo.ConsumerBalancer, partitions map[string]int32) kgo.IntoSyncAssignment {
	count, hasOverflow := partitions[b.overflow]
	others := maps.Clone(partitions)
	delete(others, b.overflow)
	plan := b.spread(group, others)
	if hasOverflow {
		overflow := b.spread(group, map[string]int32{b.overflow: count}).AsMemberIDMap()
		group.EachMember(func(member *kmsg.JoinGroupResponseMember, _ *kmsg.ConsumerMemberMetadata) {
			if assigned := overflow[member.MemberID][b.overflow]; len(assigned) > 0 {
				plan.AddPartitions(member, b.overflow, assigned)
			}
		})
	}
	return plan
}

func (b balancer) spread(group *kgo.ConsumerBalancer, partitions map[string]int32) *kgo.BalancePlan {
	return b.GroupBalancer.(kgo.ConsumerBalancerBalance).Balance(group, partitions).(*kgo.BalancePlan)
}
