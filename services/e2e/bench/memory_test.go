//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// allowedMemory is what the Helm chart requests for each service, and the docs give dev.
var allowedMemory = map[string]int{
	topics.Fanout: 256 << 20, topics.Sender: 512 << 20, topics.Retrier: 256 << 20, topics.Projector: 256 << 20, "api": 256 << 20, "dev": 700 << 20,
}

func (s *testbed) totalRSS() (total int) {
	for _, p := range s.Processes {
		total += peakRSS(s.b, p.PID())
	}
	return total
}

// peaks lists each process's peak memory.
func (s *testbed) peaks() string {
	var parts []string
	for _, p := range s.Processes {
		parts = append(parts, service(p)+" "+mebibytes(peakRSS(s.b, p.PID())))
	}
	return strings.Join(parts, ", ")
}

func (s *testbed) withinAllowedMemory() bool {
	for _, p := range s.Processes {
		if peakRSS(s.b, p.PID()) > allowedMemory[service(p)] {
			return false
		}
	}
	return true
}

// BenchmarkCompressed fails each first attempt, so that the events pass through the retrier too.
func BenchmarkCompressed(b *testing.B) {
	for _, packing := range []struct {
		name       string
		codec      kgo.CompressionCodec
		batchBytes int32
	}{
		{"zstd, one to a batch", kgo.ZstdCompression(), 1 << 20},
		{"zstd, 500 to a batch", kgo.ZstdCompression(), 500 << 20},
		{"gzip, 500 to a batch", kgo.GzipCompression(), 500 << 20},
		{"lz4, 200 to a batch", kgo.Lz4Compression(), 200 << 20},
		{"snappy, 10 to a batch", kgo.SnappyCompression(), 10 << 20},
	} {
		b.Run(strings.NewReplacer(", ", "-", " to a batch", "").Replace(packing.name), func(b *testing.B) {
			s := newTestbed(b, baseline{})
			to := s.create(group{name: "bulky", tenants: 10, fanOut: 1, behaviour: failsFirst, profile: "unheld"})
			data := fmt.Appendf(nil, `{"text":"%s"}`, bytes.Repeat([]byte("a"), 1_000_000))
			load := s.receiver.expect(to, scaled(1000), []payload{{Type: "text.written", Data: data}})

			client := s.Client(b, kgo.ProducerBatchCompression(packing.codec), kgo.ProducerBatchMaxBytes(packing.batchBytes),
				kgo.BrokerMaxWriteBytes(1<<30), kgo.ManualFlushing())
			produced := kgo.AbortingFirstErrPromise(client)
			for event := range load.sent {
				client.Produce(b.Context(), kgo.KeySliceRecord([]byte("one-partition"), load.appendEvent(nil, event)), produced.Promise())
			}
			defer s.profile()()
			began := time.Now()
			require.NoError(b, client.Flush(b.Context()))
			require.NoError(b, produced.Err())
			load.await(b)
			s.awaitLog()
			results.add(row{
				what:   fmt.Sprintf("Memory with %d events of 1 MB that compress to almost nothing: %s", len(load.sent), packing.name),
				figure: fmt.Sprintf("%s; done in %s", s.peaks(), time.Since(began).Round(time.Second)),
				target: "each within its sizing", met: s.withinAllowedMemory(),
			})
		})
	}
}
