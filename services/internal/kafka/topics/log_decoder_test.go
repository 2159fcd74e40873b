package topics_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func batchedEntry(batchID string, index int32) *hookferryv1.LogEntry {
	d := newDelivery()
	return delivery.LogEntry(d, &hookferryv1.DeliveryState{
		Id: d.GetId(), EndpointId: d.GetEndpointId(), Status: delivery.Delivered, AttemptCount: 2,
		Attempt: &hookferryv1.Attempt{
			Number: 2, DurationMs: 7,
			Request: &hookferryv1.AttemptRequest{
				Url: "https://shop.test", Headers: []*hookferryv1.Header{{Name: "Webhook-Id", Value: batchID}, {Name: "Accept", Value: "*/*"}},
				BodyPrefix: []byte(d.GetId()), BodySuffix: []byte("}"), Batch: &hookferryv1.AttemptBatch{Id: batchID, Size: 2, Index: index},
			},
			Response: &hookferryv1.AttemptResponse{Status: 200, Body: "got " + batchID},
		},
	})
}

func TestTheEntriesOfABatchShareItsHeadersAndResponse(t *testing.T) {
	var decoder topics.LogDecoder
	var attempts []*hookferryv1.Attempt
	for _, entry := range []*hookferryv1.LogEntry{batchedEntry("bat_1", 0), batchedEntry("bat_2", 0), batchedEntry("bat_1", 1)} {
		got, err := decoder.Decode(prefix.LogRecord(entry).Value)
		require.NoError(t, err)
		require.True(t, proto.Equal(entry, got), got)
		attempts = append(attempts, got.GetDeliveries()[0].GetAttempt())
	}
	assert.Same(t, attempts[0].GetResponse(), attempts[2].GetResponse())
	assert.Same(t, &attempts[0].GetRequest().GetHeaders()[0], &attempts[2].GetRequest().GetHeaders()[0])
}

func TestALogDecoderReadsAnyRecordAsDecodeLogEntryDoes(t *testing.T) {
	var decoder topics.LogDecoder
	rapid.Check(t, func(t *rapid.T) {
		entry := batchedEntry("bat_1", 0)
		state := entry.GetDeliveries()[0]
		rapid.SampledFrom([]func(){
			func() {},
			func() { state.Attempt.Response = nil },
			func() { state.Attempt.Request.Batch = nil },
			func() { state.Attempt.ExtraAttempts = 1 },
			func() { state.Error = "late" },
			func() { state.Id = "wrong" },
			func() { entry.Deliveries = append(entry.Deliveries, batchedEntry("bat_2", 1).GetDeliveries()...) },
		}).Draw(t, "change")()
		value := slices.Clone(prefix.LogRecord(entry).Value)
		for range rapid.IntRange(0, 2).Draw(t, "damaged bytes") {
			value[rapid.IntRange(0, len(value)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		}
		want, wantErr := topics.DecodeLogEntry(value)
		got, err := decoder.Decode(value)
		require.Equal(t, wantErr, err)
		require.True(t, err != nil || proto.Equal(want, got), got)
	})
}
