package kafkatopic

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// Where a record batch has its length and its checksum. Each covers what follows it.
const lengthAt, checksumAt = 8, 17

const allReplicas = -1

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// encodeBatch returns a record batch that holds only the message.
func encodeBatch(key []byte, m message.Message, now time.Time) []byte {
	record := kmsg.Record{Key: key, Value: m.Body()}
	for _, h := range m.Headers {
		record.Headers = append(record.Headers, kmsg.Header{Key: h.Name, Value: []byte(h.Value)})
	}
	// A record starts with its length, which is one byte while it is 0.
	fields := record.AppendTo(nil)[1:]
	batch := kmsg.RecordBatch{
		Magic: 2, PartitionLeaderEpoch: -1, FirstTimestamp: now.UnixMilli(), MaxTimestamp: now.UnixMilli(),
		ProducerID: -1, ProducerEpoch: -1, FirstSequence: -1,
		NumRecords: 1, Records: binary.AppendVarint(nil, int64(len(fields))),
	}
	encoded := append(batch.AppendTo(nil), fields...)
	binary.BigEndian.PutUint32(encoded[lengthAt:], uint32(len(encoded[lengthAt+4:])))
	binary.BigEndian.PutUint32(encoded[checksumAt:], crc32.Checksum(encoded[checksumAt+4:], castagnoli))
	return encoded
}

// produce returns the record's offset once every replica in sync has it.
func (c *conn) produce(ctx context.Context, topic string, partition int32, batch []byte) (offset int64, err error) {
	deadline, _ := ctx.Deadline()
	request := &kmsg.ProduceRequest{
		Version: c.produceVersion, Acks: allReplicas,
		// The broker gives up a little sooner than we do, so that its reason arrives.
		TimeoutMillis: int32(max(time.Until(deadline).Milliseconds()*9/10, 1)),
		Topics: []kmsg.ProduceRequestTopic{
			{Topic: topic, Partitions: []kmsg.ProduceRequestTopicPartition{{Partition: partition, Records: batch}}},
		},
	}
	var response kmsg.ProduceResponse
	if err := c.call(ctx, request, &response); err != nil {
		return 0, err
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return 0, errNotKafka
	}
	result := response.Topics[0].Partitions[0]
	if result.ErrorCode != 0 {
		return 0, refusalOfProduce(result.ErrorCode, result.ErrorMessage)
	}
	return result.BaseOffset, nil
}
