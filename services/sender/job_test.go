package sender

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

func TestAQueuedPayloadIsInMemoryOnce(t *testing.T) {
	t.Parallel()
	const payload = `{"total": 1999}`
	queued := newDeliveries(ids.Endpoint.New(time.Now()), 1, 1)[0]
	queued.Event.Data = []byte(payload)
	record, err := proto.Marshal(queued)
	require.NoError(t, err)
	before := bytes.Clone(record)

	d, err := decodeDelivery(record)
	require.NoError(t, err)
	event := d.GetEvent()

	assert.JSONEq(t, payload, string(event.GetData()))
	assert.Same(t, &record[bytes.Index(record, []byte(payload))], &event.GetData()[0])
	_ = append(event.GetData(), '!')
	assert.Equal(t, before, record, "an append must not write into the record")
}
