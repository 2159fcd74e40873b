package kafka

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

var errNotRecords = errors.New("a batch holds something other than records")

// maxHeadBytes covers a record's attributes, timestamp delta and offset delta.
const maxHeadBytes = 1 + binary.MaxVarintLen64 + binary.MaxVarintLen32

// recordStream reads the records of a compressed batch one at a time.
type recordStream struct {
	in    *bufio.Reader
	close func()
	// whole is true if the codec holds the entire batch decompressed in memory.
	whole bool
}

func (c *codecs) openRecords(compressed []byte, codec kgo.CompressionCodecType) (*recordStream, error) {
	plain, release, err := c.openStream(compressed, codec)
	if err != nil {
		return nil, err
	}
	return &recordStream{in: bufio.NewReader(plain), close: release, whole: codec == kgo.CodecSnappy}, nil
}

// more reports whether a record follows. It is also true on an error, so that the next read reports it.
func (s *recordStream) more() bool {
	_, err := s.in.Peek(1)
	return !errors.Is(err, io.EOF)
}

func (s *recordStream) length() (int, error) {
	length, err := binary.ReadVarint(s.in)
	if err == nil && (length <= 0 || length > math.MaxInt32) {
		err = errNotRecords
	}
	return int(length), err
}

// skip passes over a record, and returns its length and deltas.
func (s *recordStream) skip() (head kmsg.Record, err error) {
	length, err := s.length()
	if err != nil {
		return head, err
	}
	start, _ := s.in.Peek(min(length, maxHeadBytes)) // Discard has the same error.
	fields := kbin.Reader{Src: start}
	head = readHead(&fields)
	head.Length = int32(length)
	if _, err := s.in.Discard(length); err != nil {
		return head, fmt.Errorf("a batch ends within a record: %w", err)
	}
	return head, fields.Complete()
}

func readHead(fields *kbin.Reader) kmsg.Record {
	return kmsg.Record{Attributes: fields.Int8(), TimestampDelta64: fields.Varlong(), OffsetDelta: fields.Varint()}
}

// read returns the next record. One that is malformed or longer than limit is returned incomplete, and so becomes a dead
// letter later.
func (s *recordStream) read(limit int) (kmsg.Record, error) {
	length, err := s.length()
	if err != nil {
		return kmsg.Record{}, err
	}
	body := make([]byte, min(length, limit))
	if _, err := io.ReadFull(s.in, body); err != nil {
		return kmsg.Record{}, err
	}
	_, err = s.in.Discard(length - len(body))
	return parseRecord(body), err
}

func parseRecord(body []byte) kmsg.Record {
	fields := kbin.Reader{Src: body}
	record := readHead(&fields)
	record.Key = fields.VarintBytes()
	if size := int(fields.Varint()); size >= 0 {
		record.Value = fields.Span(min(size, len(fields.Src)))
	}
	for left := fields.Varint(); left > 0; left-- {
		header := kmsg.Header{Key: fields.VarintString(), Value: fields.VarintBytes()}
		if !fields.Ok() {
			break
		}
		record.Headers = append(record.Headers, header)
	}
	return record
}
