// Package eventpartition chooses the partition of the events topic for a record. The public producer and the HTTP routes share it,
// so that both keep a key in the same partition.
package eventpartition

import "github.com/twmb/franz-go/pkg/kgo"

// Keyed is how many partitions the records with a key use. It is the size of a new topic by default, so adding partitions to such a
// topic moves no key. Changing it would move them all.
const Keyed = 6

// Partitioner hashes a key as Kafka's Java client does, over the first Keyed partitions. It spreads records without a key over all.
type Partitioner struct{}

// ForTopic implements kgo.Partitioner.
func (Partitioner) ForTopic(topic string) kgo.TopicPartitioner {
	usual := kgo.UniformBytesPartitioner(64<<10, true, true, nil).ForTopic(topic)
	return limited{usual.(kgo.TopicBackupPartitioner)} //nolint:forcetypeassert // That is how it spreads records.
}

type limited struct{ kgo.TopicBackupPartitioner }

func (p limited) PartitionByBackup(record *kgo.Record, partitions int, backup kgo.TopicBackupIter) int {
	if record.Key != nil {
		partitions = min(partitions, Keyed)
	}
	return p.TopicBackupPartitioner.PartitionByBackup(record, partitions, backup)
}
