package sqllog

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	// minCompressed is the size below which a frame's header costs about what compression saves.
	minCompressed = 128
	// minCompressedInSQLite is higher, because there the projector shares a laptop's CPU with everything else, and disk is plentiful.
	minCompressedInSQLite = 4 << 10
	// maxDecompressed is more than any Kafka record holds.
	maxDecompressed = 256 << 20
)

// zstdMagic begins every frame. It is not valid UTF-8, so it begins neither a payload nor a response's body.
var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// Each value is compressed by itself, without a dictionary, so nothing of it remains once it is removed. A pool gives a goroutine the same
// tables each time, which are then in the CPU's cache. The constructors fail only for invalid options.
var (
	encoders = sync.Pool{New: func() any {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		return e
	}}
	decoders = sync.Pool{New: func() any {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxDecompressed))
		return d
	}}
)

// compress returns value itself unless a frame is shorter, or value could be taken for one.
func (f *format) compress(value []byte) []byte {
	ambiguous := bytes.HasPrefix(value, zstdMagic)
	if len(value) < f.minCompressed && !ambiguous {
		return value
	}
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	if frame := encoder.EncodeAll(value, make([]byte, 0, len(value)*3/4)); len(frame) < len(value) || ambiguous {
		return frame
	}
	return value
}

// decompress undoes compress. The result is stored itself, or is appended to buffer.
func decompress(stored, buffer []byte) ([]byte, error) {
	if !bytes.HasPrefix(stored, zstdMagic) {
		return stored, nil
	}
	decoder := decoders.Get().(*zstd.Decoder)
	defer decoders.Put(decoder)
	value, err := decoder.DecodeAll(stored, buffer)
	if err != nil {
		return nil, fmt.Errorf("decompress: %w", err)
	}
	return value, nil
}
