package fanout

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

// simulation publishes at random to replicas that come and go.
type simulation struct {
	*orderHarness
	random   *rand.Rand
	replicas []*replica
	// stopSender is nil while no sender runs, which makes overflow back up.
	stopSender func()
}

func TestKeysKeepTheirOrderThroughRandomFaults(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			withOrder(t, func(h *orderHarness) {
				s := &simulation{orderHarness: h, random: rand.New(rand.NewPCG(seed, 0))}
				for _, tenant := range []string{"a", "b", "c"} {
					h.subscribeInOrder(tenant, 2)
				}
				h.subscribe("unordered", 1, "")
				s.join()
				faults := []func(){s.join, s.restart, s.restart, s.crash, s.crash, s.freeze, s.refuse, s.addPartitions, s.toggleSender}
				s.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
				for _, fault := range faults {
					s.publishSome()
					time.Sleep(time.Duration(s.random.IntN(1<<s.random.IntN(11))) * time.Millisecond)
					fault()
					s.publishSome()
					time.Sleep(time.Duration(s.random.IntN(8000)) * time.Millisecond)
				}
				if s.stopSender == nil {
					s.toggleSender()
				}
				h.requireAllInOrder()
				require.Positive(h.t, h.records(h.Prefix.Overflow()))
			})
		})
	}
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

func (s *simulation) join() { s.replicas = append(s.replicas, s.startReplica()) }

// replace starts a replica in place of the one that it returns.
func (s *simulation) replace() *replica {
	i := s.random.IntN(len(s.replicas))
	old := s.replicas[i]
	s.replicas[i] = s.startReplica()
	return old
}

func (s *simulation) restart() { s.replace().stop() }

func (s *simulation) crash() { s.replace().crash() }

// freeze lets a replica go on with its work after another has taken over.
func (s *simulation) freeze() {
	frozen := s.replicas[s.random.IntN(len(s.replicas))]
	frozen.link.Cut()
	s.join()
	s.publishSome()
	time.Sleep(10 * time.Second)
	frozen.link.Restore()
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

// replica is a fan-out process.
type replica struct {
	link *kafkatest.Link
	stop func()
}

func (r *replica) crash() {
	r.link.Cut()
	r.stop()
}
