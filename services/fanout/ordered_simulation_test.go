package fanout

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// simulation publishes at random to replicas that come and go.
type simulation struct {
	*orderHarness
	random  *rand.Rand
	current *replica
	// stopSender is nil while no sender runs, which makes overflow back up.
	stopSender func()
}

// On virtual time, only one replica runs at once: the Kafka client waits for a rebalance on a mutex, which would stop the clock.
func TestKeysKeepTheirOrderThroughRandomFaults(t *testing.T) {
	for seed := range uint64(kafkatest.Seeds) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			withOrder(t, func(h *orderHarness) {
				s := newSimulation(h, seed)
				s.run(8*time.Second, s.restart, s.restart, s.crash, s.crash, s.writeLate, s.refuse, s.addPartitions, s.toggleSender)
			})
		})
	}
}

func TestKeysKeepTheirOrderWhileReplicasOverlap(t *testing.T) {
	t.Parallel()
	s := newSimulation(newOrderHarness(newHarness(t, kafkatest.Fake(t))), 0)
	s.run(500*time.Millisecond, func() {
		s.freeze()
		s.publishSome()
		s.join()
	})
}

func newSimulation(h *orderHarness, seed uint64) *simulation {
	for _, tenant := range []string{"a", "b", "c"} {
		h.subscribeInOrder(tenant, 2)
	}
	h.subscribe("unordered", 1, "")
	return &simulation{orderHarness: h, random: rand.New(rand.NewPCG(seed, 0)), current: h.startReplica()}
}

func (s *simulation) run(maxPause time.Duration, faults ...func()) {
	s.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	pause := func() { time.Sleep(maxPause >> s.random.IntN(8)) }
	s.burst("a")
	for _, fault := range faults {
		s.publishSome()
		pause()
		fault()
		s.publishSome()
		pause()
	}
	if s.stopSender == nil {
		s.toggleSender()
	}
	s.requireAllInOrder()
	require.Positive(s.t, s.records(s.Prefix.Overflow()))
}

// publishSome has a burst of one tenant, among events of every other kind.
func (s *simulation) publishSome() {
	audiences := [][]string{{"a"}, {"b"}, {"c"}, {"unordered"}, {"a", "b"}, longList("a", "c", "unordered"), {"*"}}
	busy := audiences[s.random.IntN(2)]
	for range 1 << s.random.IntN(9) {
		audience := busy
		if s.random.IntN(8) == 0 {
			audience = audiences[s.random.IntN(len(audiences))]
		}
		// The size makes a delivery cost more of the budget, and some batches larger than others.
		s.add(s.random.IntN(len(s.keys)), s.random.IntN(2)*s.random.IntN(8<<10), audience...)
	}
	s.flush()
}

func (s *simulation) join() { s.current = s.startReplica() }

func (s *simulation) restart() {
	s.current.stop()
	s.join()
}

func (s *simulation) crash() {
	s.kill(s.current, s.publishSome)
	s.join()
}

// writeLate lets a dead replica's last writes arrive after those of its successor.
func (s *simulation) writeLate() {
	old := s.current
	s.crash()
	s.publishSome()
	time.Sleep(3 * time.Second)
	old.link.Restore()
}

// freeze lets the only replica go on with its work after its partitions have gone to another. It does not wait for the session timeout.
func (s *simulation) freeze() {
	frozen, member := s.current, s.awaitOnlyMember()
	s.publishSome()
	frozen.link.Cut()
	leave := kmsg.NewPtrLeaveGroupRequest()
	leave.Group, leave.Members = s.Prefix.Group(topics.Fanout), []kmsg.LeaveGroupRequestMember{{MemberID: member}}
	_, err := leave.RequestWith(s.t.Context(), s.Client(s.t))
	require.NoError(s.t, err)
	s.join()
	require.NotEqual(s.t, member, s.awaitOnlyMember())
	s.publishSome()
	time.Sleep(500 * time.Millisecond)
	frozen.link.Restore()
}

// awaitOnlyMember returns the id of the group's one member, once that has its partitions.
func (s *simulation) awaitOnlyMember() (id string) {
	name := s.Prefix.Group(topics.Fanout)
	require.Eventually(s.t, func() bool {
		groups, _ := s.Admin().DescribeGroups(s.t.Context(), name)
		if group := groups[name]; group.State == "Stable" && len(group.Members) == 1 {
			id = group.Members[0].MemberID
		}
		return id != ""
	}, 2*kafkatest.Timeout, 20*time.Millisecond)
	return id
}

// refuse has Kafka take only small batches for a while.
func (s *simulation) refuse() {
	limit := func(bytes string) {
		_, err := s.Admin().AlterTopicConfigs(s.t.Context(), []kadm.AlterConfig{{Name: "max.message.bytes", Value: &bytes}}, s.Prefix.Deliveries(), s.Prefix.Overflow())
		require.NoError(s.t, err)
	}
	limit("500")
	for range 3 {
		s.publishSome()
		time.Sleep(700 * time.Millisecond)
	}
	limit(fmt.Sprint(s.MinBatchBytes()))
}

func (s *simulation) addPartitions() {
	added, err := s.Admin().CreatePartitions(s.t.Context(), 2, s.Prefix.Overflow(), s.Prefix.Deliveries(), s.Prefix.Events())
	require.NoError(s.t, err)
	require.NoError(s.t, added.Error())
}

func (s *simulation) toggleSender() {
	if s.stopSender == nil {
		s.stopSender = s.send(false)
		return
	}
	s.stopSender()
	s.stopSender = nil
}
