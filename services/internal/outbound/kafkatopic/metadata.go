package kafkatopic

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

const (
	// metadataVersion is the first that can forbid creating the topic.
	metadataVersion = 4
	// maxMetadataBytes fits a topic of 10,000 partitions with three replicas.
	maxMetadataBytes = 512 << 10
	maxBrokers       = 2000
	// minPartitionBytes is the size in metadata of a partition without replicas.
	minPartitionBytes = 18
)

// leaders says where a topic's partitions are. It does not change.
type leaders struct {
	// ofPartition has brokers' ids. One that is not in addresses means no leader.
	ofPartition []int32
	addresses   map[int32]string
}

func (l *leaders) bytes() int {
	if l == nil {
		return 0
	}
	size := 4 * len(l.ofPartition)
	for _, address := range l.addresses {
		size += 64 + len(address)
	}
	return size
}

type metadata struct {
	leaders
	clusterID  string
	topicError int16
}

func (c *conn) leadersOf(ctx context.Context, topic string) (*leaders, error) {
	m, err := c.metadata(ctx, kmsg.MetadataRequestTopic{Topic: &topic})
	switch {
	case err != nil:
		return nil, err
	case m.topicError != 0:
		return nil, refusalOf(m.topicError, nil)
	case len(m.ofPartition) == 0:
		return nil, errNoLeader
	}
	return new(m.leaders), nil
}

func (c *conn) metadata(ctx context.Context, topics ...kmsg.MetadataRequestTopic) (*metadata, error) {
	// A nil list would ask for every topic.
	request := &kmsg.MetadataRequest{Version: metadataVersion, Topics: append([]kmsg.MetadataRequestTopic{}, topics...)}
	reply, err := c.roundTrip(ctx, request, maxMetadataBytes)
	if err != nil {
		return nil, err
	}
	return parseMetadata(reply)
}

// parseMetadata keeps only what a producer needs. kmsg would allocate whatever lengths the response claims.
func parseMetadata(reply []byte) (*metadata, error) {
	r := &kbin.Reader{Src: reply}
	m := &metadata{leaders: leaders{addresses: map[int32]string{}}}
	r.Int32() // The throttle time.
	brokers := r.ArrayLen()
	if brokers > maxBrokers {
		return nil, errNotKafka
	}
	for range brokers {
		id, host, port := r.Int32(), r.String(), r.Int32()
		r.NullableString() // The rack.
		address, err := credentials.ParseBroker(net.JoinHostPort(host, strconv.Itoa(int(port))))
		if err != nil {
			return nil, fmt.Errorf("%w: broker %d advertises no valid host and port", errNotKafka, id)
		}
		m.addresses[id] = address
	}
	if id := r.NullableString(); id != nil {
		m.clusterID = *id
	}
	r.Int32() // The controller.
	if r.ArrayLen() > 0 && !m.readTopic(r) || !r.Ok() {
		return nil, errNotKafka
	}
	return m, nil
}

func (m *metadata) readTopic(r *kbin.Reader) (valid bool) {
	m.topicError = r.Int16()
	_, _ = r.String(), r.Bool() // The name, and whether it is internal.
	count := r.ArrayLen()
	if count < 0 || int(count) > len(r.Src)/minPartitionBytes {
		return false
	}
	m.ofPartition = make([]int32, count)
	for range count {
		r.Int16() // The partition's error. A leader of -1 says as much.
		partition, leader := r.Int32(), r.Int32()
		if partition < 0 || partition >= count {
			return false
		}
		m.ofPartition[partition] = leader
		r.Span(4 * int(max(r.ArrayLen(), 0))) // The replicas.
		r.Span(4 * int(max(r.ArrayLen(), 0))) // Those in sync.
	}
	return true
}
