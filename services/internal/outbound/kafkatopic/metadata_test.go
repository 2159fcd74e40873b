package kafkatopic

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"
	"pgregory.net/rapid"
)

func TestMetadataIsReadAsKmsgWritesItAndDamageIsSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Int32Range(-1, 3), 1, 20).Draw(t, "leaders")
		topic := kmsg.MetadataResponseTopic{Topic: new("orders")}
		for i, leader := range want {
			replicas := rapid.SliceOfN(rapid.Int32(), 0, 3).Draw(t, "replicas")
			topic.Partitions = append(topic.Partitions, kmsg.MetadataResponseTopicPartition{Partition: int32(i), Leader: leader, Replicas: replicas, ISR: replicas})
		}
		topic.Partitions = rapid.Permutation(topic.Partitions).Draw(t, "order")
		reply := (&kmsg.MetadataResponse{
			Version: metadataVersion, ClusterID: new("theirs"), Topics: []kmsg.MetadataResponseTopic{topic},
			Brokers: []kmsg.MetadataResponseBroker{{NodeID: 1, Host: "a.test", Port: 1, Rack: new("r")}, {NodeID: 2, Host: "2a00::1", Port: 2}},
		}).AppendTo(nil)
		m, err := parseMetadata(reply)
		require.NoError(t, err)
		require.Equal(t, &metadata{clusterID: "theirs", leaders: leaders{want, map[int32]string{1: "a.test:1", 2: "[2a00::1]:2"}}}, m)

		at := rapid.IntRange(0, len(reply)-1).Draw(t, "at")
		_, err = parseMetadata(reply[:at])
		require.Error(t, err)
		reply[at] = rapid.Byte().Draw(t, "damage")
		if m, err := parseMetadata(reply); err == nil {
			require.Less(t, len(m.ofPartition), len(reply))
		}
	})
}
