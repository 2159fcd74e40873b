package kafkatopic

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

// leaderWaits are the pauses within an attempt while a partition changes its leader. The last one repeats.
var leaderWaits = []time.Duration{0, 100 * time.Millisecond, 400 * time.Millisecond, time.Second}

// session is one attempt's use of a client.
type session struct {
	*producer
	queue.Attempt
	tracked *egress.Request
	client  *client
	// forbidden is the id of a cluster on which the topic may not be written, or nil.
	forbidden *string
	// conn is the one connection that the attempt holds, if any.
	conn *conn
	// cached says that the latest write relied on a connection or on leaders from an earlier attempt.
	cached bool
	// bypassesCache is set once those have failed.
	bypassesCache bool
}

// writeToLeader repeats the write for as long as that may help.
func (s *session) writeToLeader(ctx context.Context) (string, error) {
	for try := 0; ; try++ {
		receipt, err := s.write(ctx)
		if refusal, ok := errors.AsType[*queue.Refusal](err); err == nil || ok && refusal.OfMessage() {
			return receipt, err
		}
		s.client.forgetLeaders()
		wait := leaderWaits[min(try, len(leaderWaits)-1)]
		if !s.mayHelpToRepeat(err) || time.Until(s.Deadline) <= 2*wait {
			return "", err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return "", err
		}
	}
}

func (s *session) write(ctx context.Context) (receipt string, err error) {
	var leaders *leaders
	if !s.bypassesCache {
		leaders = s.client.freshLeaders()
	}
	if s.cached = leaders != nil; !s.cached {
		if leaders, err = s.findLeaders(ctx); err != nil {
			return "", err
		}
		s.client.setLeaders(leaders)
	}
	key := []byte(s.Key())
	// This is the Java client's choice, so the partner's own producers agree on it.
	partition := kgo.StickyKeyPartitioner(nil).ForTopic(s.settings.Topic).Partition(&kgo.Record{Key: key}, len(leaders.ofPartition))
	leader, known := leaders.addresses[leaders.ofPartition[partition]]
	if !known {
		return "", errNoLeader
	}
	if err := s.use(ctx, leader); err != nil {
		return "", err
	}
	offset, err := s.conn.produce(ctx, s.settings.Topic, int32(partition), encodeBatch(key, s.Message, time.Now()))
	if err != nil {
		return "", s.drop(leader, err)
	}
	return fmt.Sprintf(`{"partition":%d,"offset":%d}`, partition, offset), nil
}

// mayHelpToRepeat is true while a leader moves, and once after what was cached has failed, such as when a broker has restarted.
func (s *session) mayHelpToRepeat(err error) bool {
	if isBrokerError(err) && s.cached && !s.bypassesCache {
		s.bypassesCache = true
		return true
	}
	return errors.Is(err, errNoLeader)
}

// findLeaders asks a broker that is connected already, or else each of the endpoint's brokers in turn.
func (s *session) findLeaders(ctx context.Context) (_ *leaders, err error) {
	if s.conn != nil || s.takeIdle(anyBroker) {
		return s.askLeaders(ctx, s.conn.address)
	}
	first := int(s.firstSeed.Load())
	for i := range s.seeds {
		seed, timeout := (first+i)%len(s.seeds), time.Until(s.Deadline)
		if i < len(s.seeds)-1 {
			timeout /= 2 // A broker that is silent must leave time for the others.
		}
		share, cancel := context.WithTimeout(ctx, timeout)
		found, failure := s.askLeaders(share, s.seeds[seed])
		if cancel(); !isBrokerError(failure) {
			return found, failure
		}
		s.firstSeed.Store(int32(seed + 1))
		// A refused address would end the delivery, although another broker may only be down.
		if err == nil || !isRefusedAddress(failure) {
			err = failure
		}
		if ctx.Err() != nil {
			break
		}
	}
	return nil, err
}

func (s *session) askLeaders(ctx context.Context, broker string) (*leaders, error) {
	if err := s.use(ctx, broker); err != nil {
		return nil, err
	}
	found, err := s.conn.leadersOf(ctx, s.settings.Topic)
	if err != nil {
		return nil, s.drop(broker, err)
	}
	return found, nil
}

// use makes s.conn a connection to the broker that has logged in.
func (s *session) use(ctx context.Context, broker string) (err error) {
	if s.conn != nil && s.conn.address == broker {
		return nil
	}
	if s.release(); s.takeIdle(broker) {
		return nil
	}
	if s.conn, err = s.dial(ctx, broker); err == nil {
		err = s.conn.handshake(ctx, s.settings)
	}
	if err == nil && s.forbidden != nil {
		err = s.conn.checkCluster(ctx, *s.forbidden)
	}
	if err != nil {
		s.closeConn()
	}
	return atBroker(broker, err)
}

func (s *session) takeIdle(broker string) bool {
	for !s.bypassesCache {
		c := s.client.take(broker)
		if c == nil {
			break
		}
		if s.tracked.Hold(c.Conn) {
			s.conn, s.cached = c, true
			return true
		}
	}
	return false
}

// drop closes the connection, unless the broker's response left it usable. The broker's others have probably broken too.
func (s *session) drop(broker string, err error) error {
	if _, refused := errors.AsType[*queue.Refusal](err); !refused {
		s.closeConn()
		s.client.update(func() { s.client.closeIdle(func(idle *conn) bool { return idle.address == broker }) })
	}
	return atBroker(broker, err)
}

func (s *session) closeConn() {
	if s.conn != nil {
		s.conn.Abort()
		s.conn = nil
	}
}

func (s *session) release() {
	if s.conn != nil {
		s.client.put(s.conn)
		s.conn = nil
	}
}
