package sender

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

func TestAQueuedPayloadIsInMemoryOnce(t *testing.T) {
	t.Parallel()
	const payload = `{"total": 1999}`
	event := &hookferryv1.Event{Tenant: "acme", Data: []byte(payload)}
	record, err := proto.Marshal(&hookferryv1.Delivery{Event: event, Attempt: 1})
	require.NoError(t, err)
	before := bytes.Clone(record)

	sharePayload(event, record)

	assert.JSONEq(t, payload, string(event.GetData()))
	assert.Same(t, &record[bytes.IndexByte(record, '{')], &event.GetData()[0])
	_ = append(event.GetData(), '!')
	assert.Equal(t, before, record, "an append must not write into the record")
}
