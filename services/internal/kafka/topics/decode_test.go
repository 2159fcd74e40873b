package topics_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func encodedDelivery(payloadBytes int) []byte {
	now := time.Unix(1.8e9, 0)
	return topics.Prefix("hf").DeliveryRecord(&hookferryv1.Delivery{
		Id: ids.Delivery.Derive(now, 0), EndpointId: ids.Endpoint.Derive(now, 0), EventRef: ids.Ref.Derive(now, 0), Attempt: 2, DueAt: timestamppb.New(now),
		Event: &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Id: "1", OccurredAt: timestamppb.New(now), Data: bytes.Repeat([]byte("7"), payloadBytes)},
	}).Value
}

func TestADecodedPayloadSharesTheRecordsMemory(t *testing.T) {
	record := encodedDelivery(100)
	before := bytes.Clone(record)
	d, err := topics.DecodeDelivery(record)
	require.NoError(t, err)

	data := d.GetEvent().GetData()
	assert.Same(t, &record[bytes.Index(record, data)], &data[0])
	_ = append(data, '!')
	assert.Equal(t, before, record, "an append must not write into the record")
}

func FuzzDecodeDeliveryAgreesWithTheLibrary(f *testing.F) {
	whole := encodedDelivery(3)
	for cut := range whole {
		f.Add(whole[:cut])
		// Protobuf lets a field come twice.
		f.Add(slices.Concat(whole[:cut], encodedDelivery(cut%3)))
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		want := &hookferryv1.Delivery{}
		got, err := topics.DecodeDelivery(record)
		if proto.Unmarshal(record, want) != nil {
			require.ErrorContains(t, err, "not a hookferry.v1.Delivery")
		} else if want.GetAttempt() >= 1 {
			require.True(t, proto.Equal(want, got), "want %v, got %v", want, got)
		}
	})
}
