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

// The client's limits on a fetch count compressed bytes, and it decompresses all of a fetch at
// once: 179 KB can become a gigabyte. So a batch that would grow too much stays packed. The client
// is given a stub for each of its records, with the offset and the time but no content, and the
// content is read when the record's turn comes.

// maxGrowth is how many times its size a batch may take in memory before it is left packed.
const maxGrowth = 4

// Unpacker is a client's decompressor. Give it to one client, and pass each record of that client through a PackedReader.
type Unpacker struct {
	codecs *codecs
	// maxRecordBytes is where a record is cut short.
	maxRecordBytes int
	// secret begins each stub's value, so that no producer can imitate one.
	secret [16]byte

	mu      sync.Mutex
	batches map[uint64]*packedBatch
	lastID  uint64
	// allowance is how many more stubs it may make, give or take a batch.
	allowance int
}

// ErrPutOff is the fetch error of a partition whose next batch is beyond the allowance. The client fetches it again.
var ErrPutOff = errors.New("too many records were fetched at once")

// Allow bounds the stubs that are made until the next call. A tiny record takes far more memory as a stub than in its batch.
func (u *Unpacker) Allow(stubs int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.allowance = stubs
}

type packedBatch struct {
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

// NewUnpacker cuts short only those records that are too large even to be kept as dead letters.
func (c Cluster) NewUnpacker() *Unpacker {
	const least = 16 << 20
	u := &Unpacker{codecs: newCodecs(), maxRecordBytes: max(c.MaxDeadBytes(), least), batches: map[uint64]*packedBatch{}, allowance: math.MaxInt}
	_, _ = rand.Read(u.secret[:]) // It never fails.
	return u
}

// Decompress makes an Unpacker a kgo.Decompressor.
func (u *Unpacker) Decompress(compressed []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	if plain, fits, err := u.codecs.decompressWithin(compressed, codec, maxGrowth*len(compressed)); fits || err != nil {
		return plain, err
	}
	stubs, err := u.leavePacked(compressed, codec)
	if errors.Is(err, errNotRecords) {
		// It is a message set, from before Kafka 0.11.
		return u.codecs.whole.Decompress(compressed, codec)
	}
	return stubs, err
}

// leavePacked returns the batch's records as stubs.
func (u *Unpacker) leavePacked(compressed []byte, codec kgo.CompressionCodecType) ([]byte, error) {
	id, allowed := u.nextID()
	if !allowed {
		return nil, ErrPutOff
	}
	records, err := u.codecs.openRecords(compressed, codec)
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
		stubs = u.appendStub(stubs, head, stub{id, index, uint32(min(int(head.Length), u.maxRecordBytes))})
	}
	if len(stubs) > 0 {
		// A copy, or it would keep the whole fetch in memory.
		u.remember(id, &packedBatch{codec, bytes.Clone(compressed)}, stubs, int(index))
	}
	return stubs, nil
}

func (u *Unpacker) nextID() (id uint64, allowed bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.lastID++
	return u.lastID, u.allowance > 0
}

// remember keeps the batch for as long as any of its stubs exists. The client drops records without telling.
func (u *Unpacker) remember(id uint64, batch *packedBatch, stubs []byte, count int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.batches[id], u.allowance = batch, u.allowance-count
	runtime.AddCleanup(&stubs[0], u.forget, id)
}

func (u *Unpacker) forget(id uint64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.batches, id)
}

func (u *Unpacker) appendStub(to []byte, head kmsg.Record, s stub) []byte {
	var room [2 * stubBytes]byte
	body := binary.AppendVarint(append(room[:0], 0), head.TimestampDelta64)
	body = binary.AppendVarint(body, int64(head.OffsetDelta))
	body = binary.AppendVarint(binary.AppendVarint(body, -1), stubBytes) // No key.
	body = binary.BigEndian.AppendUint64(append(body, u.secret[:]...), s.batch)
	body = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(body, s.index), s.size)
	body = append(body, 0) // No headers.
	return append(binary.AppendVarint(to, int64(len(body))), body...)
}

func (u *Unpacker) stubOf(record *kgo.Record) (stub, bool) {
	if len(record.Value) != stubBytes || !bytes.HasPrefix(record.Value, u.secret[:]) {
		return stub{}, false
	}
	rest := record.Value[len(u.secret):]
	return stub{binary.BigEndian.Uint64(rest), binary.BigEndian.Uint32(rest[8:]), binary.BigEndian.Uint32(rest[12:])}, true
}

// PackedBytes is the size that a stub will have once it is read, or false if the record is no stub.
func (u *Unpacker) PackedBytes(record *kgo.Record) (int, bool) {
	s, isStub := u.stubOf(record)
	return int(s.size), isStub
}

// PackedReader fills in the stubs of one partition. Given them in order, it decompresses each batch once.
type PackedReader struct {
	unpacker *Unpacker
	// records stands before the record of the batch that next names.
	records *recordStream
	next    stub
}

// NewReader is for one goroutine.
func (u *Unpacker) NewReader() *PackedReader { return &PackedReader{unpacker: u} }

// Read returns the record with its content. One that is no stub is returned as it is.
func (r *PackedReader) Read(record *kgo.Record) *kgo.Record {
	s, isStub := r.unpacker.stubOf(record)
	if !isStub {
		return record
	}
	content, err := r.read(s)
	if err != nil {
		// The stubs were made by reading the same bytes to their end.
		panic("read a packed batch again: " + err.Error())
	}
	// A copy, because the client allocates a batch's records together, and one would keep the content of all.
	whole := *record
	whole.Key, whole.Value = content.Key, content.Value
	for _, header := range content.Headers {
		whole.Headers = append(whole.Headers, kgo.RecordHeader(header))
	}
	runtime.KeepAlive(record)
	return &whole
}

func (r *PackedReader) read(s stub) (content kmsg.Record, err error) {
	if r.records == nil || r.next.batch != s.batch || r.next.index > s.index {
		r.Close()
		r.unpacker.mu.Lock()
		batch := r.unpacker.batches[s.batch]
		r.unpacker.mu.Unlock()
		if r.records, err = r.unpacker.codecs.openRecords(batch.compressed, batch.codec); err != nil {
			return content, err
		}
		r.next = stub{batch: s.batch}
	}
	for ; r.next.index < s.index; r.next.index++ {
		if _, err := r.records.skip(); err != nil {
			return content, err
		}
	}
	r.next.index++
	if content, err = r.records.read(r.unpacker.maxRecordBytes); !r.records.more() {
		r.Close()
	}
	return content, err
}

// Rest frees a batch that is held decompressed, for when the next Read may be long in coming.
func (r *PackedReader) Rest() {
	if r.records != nil && r.records.whole {
		r.Close()
	}
}

// Close frees the reader's buffers. It may be used again.
func (r *PackedReader) Close() {
	if r.records != nil {
		r.records.close()
		r.records = nil
	}
}
