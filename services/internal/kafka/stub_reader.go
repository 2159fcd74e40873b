package kafka

import (
	"runtime"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// StubReader replaces the stubs of one partition with their records. If they are read in order, it decompresses each batch
// once.
type StubReader struct {
	decompressor *Decompressor
	// records is positioned at the record that next identifies.
	records *recordStream
	next    stub
}

// NewReader returns a reader that is not safe for concurrent use.
func (d *Decompressor) NewReader() *StubReader { return &StubReader{decompressor: d} }

// Read returns the record with its content. A record that is not a stub is returned unchanged.
func (r *StubReader) Read(record *kgo.Record) *kgo.Record {
	s, isStub := r.decompressor.stubOf(record)
	if !isStub {
		return record
	}
	content, err := r.read(s)
	if err != nil {
		// The stubs were made by reading the same bytes to their end.
		panic("decompress a batch again: " + err.Error())
	}
	// Copy the record: the client allocates a batch's records together, so one live record would keep the content of all in
	// memory.
	whole := *record
	whole.Key, whole.Value = content.Key, content.Value
	for _, header := range content.Headers {
		whole.Headers = append(whole.Headers, kgo.RecordHeader(header))
	}
	runtime.KeepAlive(record)
	return &whole
}

func (r *StubReader) read(s stub) (content kmsg.Record, err error) {
	if r.records == nil || r.next.batch != s.batch || r.next.index > s.index {
		r.close()
		r.decompressor.mu.Lock()
		batch := r.decompressor.batches[s.batch]
		r.decompressor.mu.Unlock()
		if r.records, err = r.decompressor.codecs.openRecords(batch.compressed, batch.codec); err != nil {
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
	if content, err = r.records.read(r.decompressor.maxRecordBytes); !r.records.more() {
		r.close()
	}
	return content, err
}

// Idle frees a batch that is held fully decompressed. Call it when the next Read may not come soon.
func (r *StubReader) Idle() {
	if r.records != nil && r.records.whole {
		r.close()
	}
}

// close frees the reader's buffers. It may be used again.
func (r *StubReader) close() {
	if r.records != nil {
		r.records.close()
		r.records = nil
	}
}
