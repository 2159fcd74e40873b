package kafka

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// The client's fetch limits count compressed bytes, and it decompresses a whole fetch at once, so 179 KB can become a
// gigabyte. A batch that would expand too much therefore stays compressed. The client gets a stub for each of its records,
// with the offset and timestamp but no content. A StubReader decompresses the content when the record is needed.

// maxExpansion is the highest compression ratio at which a batch is decompressed at once.
const maxExpansion = 4

// Decompressor is a kgo.Decompressor that bounds memory. Give it to one client, and pass each of that client's records
// through a StubReader.
type Decompressor struct {
	codecs *codecs
	// maxRecordBytes is the size at which a record is truncated.
	maxRecordBytes int
	// secret begins each stub's value, so that no producer can imitate one.
	secret [16]byte

	mu      sync.Mutex
	batches map[uint64]*compressedBatch
	lastID  uint64
	// stubBudget is how many more stubs may be made. The last batch may exceed it.
	stubBudget int
}

// ErrFetchDeferred is a partition's fetch error when the stub budget is used up. The client fetches the batch again.
var ErrFetchDeferred = errors.New("too many records were fetched at once")

// SetStubBudget limits how many stubs are made until the next call. A tiny record takes far more memory as a stub than in
// its batch.
func (d *Decompressor) SetStubBudget(stubs int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stubBudget = stubs
}

type compressedBatch struct {
	codec      kgo.CompressionCodecType
	compressed []byte
}

// stub is what a stub's value holds after the secret.
type stub struct {
	batch uint64
	// index is the record's place in the batch, and size that of its content.
	index, size uint32
}

const stubBytes = 16 + 8 + 4 + 4

// NewDecompressor returns a Decompressor that truncates only records too large even for the dead topic.
func (c Cluster) NewDecompressor() *Decompressor {
	const minBytes = 16 << 20
	d := &Decompressor{codecs: newCodecs(), maxRecordBytes: max(c.MaxDeadBytes(), minBytes), batches: map[uint64]*compressedBatch{}, stubBudget: math.MaxInt}
	_, _ = rand.Read(d.secret[:]) // It never fails.
	return d
}

// Decompress returns the batch's records, or stubs for them if the batch expands too much.
func (d *Decompressor) Decompress(compressed []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	if plain, fits, err := d.codecs.decompressWithin(compressed, codec, maxExpansion*len(compressed)); fits || err != nil {
		return plain, err
	}
	stubs, err := d.makeStubs(compressed, codec)
	if errors.Is(err, errNotRecords) {
		// It is a message set, from before Kafka 0.11.
		return d.codecs.whole.Decompress(compressed, codec)
	}
	return stubs, err
}

// makeStubs keeps the batch compressed, and returns a stub for each of its records.
func (d *Decompressor) makeStubs(compressed []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	id, allowed := d.nextID()
	if !allowed {
		return nil, ErrFetchDeferred
	}
	records, err := d.codecs.openRecords(compressed, codec)
	if err != nil {
		return nil, err
	}
	defer records.close()

	var stubs []byte
	var index uint32
	for ; records.more(); index++ {
		head, err := records.skip()
		if err != nil {
			return nil, err
		}
		stubs = d.appendStub(stubs, head, stub{id, index, uint32(min(int(head.Length), d.maxRecordBytes))})
	}
	if len(stubs) > 0 {
		// A copy, or it would keep the whole fetch in memory.
		d.retain(id, &compressedBatch{codec, bytes.Clone(compressed)}, stubs, int(index))
	}
	return stubs, nil
}

func (d *Decompressor) nextID() (id uint64, allowed bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastID++
	return d.lastID, d.stubBudget > 0
}

// retain keeps the batch until its stubs are garbage collected, because the client drops records without notice.
func (d *Decompressor) retain(id uint64, batch *compressedBatch, stubs []byte, count int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.batches[id], d.stubBudget = batch, d.stubBudget-count
	runtime.AddCleanup(&stubs[0], d.forget, id)
}

func (d *Decompressor) forget(id uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.batches, id)
}

func (d *Decompressor) appendStub(to []byte, head kmsg.Record, s stub) []byte {
	var room [2 * stubBytes]byte
	body := binary.AppendVarint(append(room[:0], 0), head.TimestampDelta64)
	body = binary.AppendVarint(body, int64(head.OffsetDelta))
	body = binary.AppendVarint(binary.AppendVarint(body, -1), stubBytes) // No key.
	body = binary.BigEndian.AppendUint64(append(body, d.secret[:]...), s.batch)
	body = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(body, s.index), s.size)
	body = append(body, 0) // No headers.
	return append(binary.AppendVarint(to, int64(len(body))), body...)
}

func (d *Decompressor) stubOf(record *kgo.Record) (stub, bool) {
	if len(record.Value) != stubBytes || !bytes.HasPrefix(record.Value, d.secret[:]) {
		return stub{}, false
	}
	rest := record.Value[len(d.secret):]
	return stub{binary.BigEndian.Uint64(rest), binary.BigEndian.Uint32(rest[8:]), binary.BigEndian.Uint32(rest[12:])}, true
}

// ContentBytes returns the size of the content that a stub stands for, or false if the record is not a stub.
func (d *Decompressor) ContentBytes(record *kgo.Record) (int, bool) {
	s, isStub := d.stubOf(record)
	return int(s.size), isStub
}
