// Package kafka connects to the brokers, produces records, and decompresses fetched batches in bounded memory.
package kafka

import (
	"log/slog"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Cluster is how to reach Kafka, and the topics that Hookferry has there.
type Cluster struct {
	topics.Layout
	Brokers []string
	// Options apply to every client, such as a dialer or credentials.
	Options []kgo.Opt
	// Compression is for the records that Hookferry writes.
	Compression Compression
	Log         *slog.Logger
}

// Compression is a codec's name: none, gzip, snappy, lz4 or zstd. Empty means snappy.
type Compression string

func (c Compression) codec() kgo.CompressionCodec {
	switch c {
	case "none":
		return kgo.NoCompression()
	case "gzip":
		return kgo.GzipCompression()
	case "lz4":
		return kgo.Lz4Compression()
	case "zstd":
		return kgo.ZstdCompression()
	}
	return kgo.SnappyCompression()
}

// NewClient connects with the options that every client shares, and then options.
func (c Cluster) NewClient(options ...kgo.Opt) (*kgo.Client, error) {
	shared := []kgo.Opt{
		kgo.SeedBrokers(c.Brokers...),
		kgo.ClientID(string(c.Prefix)),
		kgo.WithLogger(clientLogger{c.Log}),
		kgo.DisableClientMetrics(),
		// The default of 5 s is how long a new topic or a new leader would go unnoticed.
		kgo.MetadataMinAge(250 * time.Millisecond),
		// How long a new delay topic or an added partition goes unnoticed.
		kgo.MetadataMaxAge(5 * time.Second),
		// The default ceiling of 5 s would prolong every outage.
		kgo.RetryBackoffFn(func(failures int) time.Duration {
			return min(time.Duration(failures)*100*time.Millisecond, time.Second)
		}),
	}
	return kgo.NewClient(slices.Concat(shared, c.Options, options)...)
}

// clientLogger forwards the client's warnings and errors. Lower levels would log every rebalance and request.
type clientLogger struct{ log *slog.Logger }

func (clientLogger) Level() kgo.LogLevel { return kgo.LogLevelWarn }

func (l clientLogger) Log(_ kgo.LogLevel, message string, attributes ...any) {
	l.log.Warn("kafka client: "+message, attributes...)
}
