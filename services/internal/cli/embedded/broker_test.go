package embedded

import (
	"bytes"
	"context"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

const topic = "hookferry.events"

// shortOfFiles fails its first calls of Accept.
type shortOfFiles struct {
	net.Listener
	failures atomic.Int32
}

func (l *shortOfFiles) Accept() (net.Conn, error) {
	if l.failures.Add(-1) >= 0 {
		return nil, &net.OpError{Op: "accept", Err: syscall.EMFILE}
	}
	return l.Listener.Accept()
}

// startBroker returns a way to connect to a broker whose first Accepts fail.
func startBroker(t *testing.T, path string, failures int32) (ctx context.Context, connect func(...kgo.Opt) *kgo.Client) {
	folder, err := OpenFolder(path, false)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, folder.Close()) })
	listener := new(shortOfFiles)
	listener.failures.Store(failures)
	listener.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	broker, err := folder.StartBroker(listener, false)
	require.NoError(t, err)
	t.Cleanup(broker.Close)
	require.NoError(t, broker.cluster.CreateTopic(topic, 1, nil))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx, func(options ...kgo.Opt) *kgo.Client {
		client, err := kgo.NewClient(append(options, kgo.SeedBrokers(listener.Addr().String()), kgo.DefaultProduceTopic(topic))...)
		require.NoError(t, err)
		t.Cleanup(client.Close)
		return client
	}
}

func TestTheBrokerOutlivesAShortageOfFiles(t *testing.T) {
	ctx, connect := startBroker(t, t.TempDir(), 3)
	require.NoError(t, connect().ProduceSync(ctx, kgo.StringRecord("after")).FirstErr())
}

func TestTheRecordAfterAFailedWriteIsStored(t *testing.T) {
	path := t.TempDir()
	ctx, connect := startBroker(t, path, 0)
	// A file is in the way of the partition's folder.
	obstacle := filepath.Join(path, "kafka", "partitions", topic+"-0")
	require.NoError(t, os.RemoveAll(obstacle))
	require.NoError(t, os.MkdirAll(filepath.Dir(obstacle), 0o700))
	require.NoError(t, os.WriteFile(obstacle, nil, 0o600))
	producer := connect()
	require.ErrorIs(t, producer.ProduceSync(ctx, kgo.StringRecord("refused")).FirstErr(), kerr.UnknownServerError)

	require.NoError(t, os.Remove(obstacle))
	for _, value := range []string{"next", "last"} {
		require.NoError(t, producer.ProduceSync(ctx, kgo.StringRecord(value)).FirstErr())
	}
	fetches := connect(kgo.ConsumeTopics(topic)).PollFetches(ctx)
	require.NoError(t, fetches.Err())
	assert.Equal(t, "next", string(fetches.Records()[0].Value))
}

// falseGzip marks a batch as gzip, and fills it with something else.
type falseGzip struct{}

func (falseGzip) Compress(*bytes.Buffer, []byte, ...kgo.CompressFlag) ([]byte, kgo.CompressionCodecType) {
	return []byte("not gzip"), kgo.CodecGzip
}

func TestABatchThatCannotBeReadIsRefused(t *testing.T) {
	ctx, connect := startBroker(t, t.TempDir(), 0)
	refused := connect(kgo.WithCompressor(falseGzip{})).ProduceSync(ctx, kgo.SliceRecord(make([]byte, 100)))
	require.ErrorIs(t, refused.FirstErr(), kerr.InvalidRecord)

	require.NoError(t, connect().ProduceSync(ctx, kgo.StringRecord("sound")).FirstErr())
	fetches := connect(kgo.ConsumeTopics(topic)).PollFetches(ctx)
	require.NoError(t, fetches.Err())
	assert.Equal(t, "sound", string(fetches.Records()[0].Value))
}
