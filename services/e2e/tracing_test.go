package e2e_test

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const producersSpan = "00f067aa0ba902b7"

func tracedRecord(value, traceID, flags string) *kgo.Record {
	parent := "00-" + traceID + "-" + producersSpan + "-" + flags
	return &kgo.Record{Value: []byte(value), Headers: []kgo.RecordHeader{{Key: "traceparent", Value: []byte(parent)}}}
}

func TestATraceFollowsEveryAttempt(t *testing.T) {
	t.Parallel()
	overKafka, overHTTP, unsampled := strings.Repeat("a", 32), strings.Repeat("b", 32), strings.Repeat("c", 32)
	backEnd := rig.NewReceiver(t, http.StatusOK)
	s := start(t, "--otlp-endpoint="+backEnd.URL)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Localoy-Delivery-Attempt") != "3" {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	// Paused, so that the trace has to pass through the backlog too.
	e := tenant.Switch(tenant.CreateEndpoint(receiver.URL+"/?token=private", quick).ID, "pause")
	event := tenant.Event("order.paid", "traced", "1")
	require.NoError(t, s.Client(t).ProduceSync(t.Context(), tracedRecord(event, overKafka, "01"), tracedRecord(event, unsampled, "00")).FirstErr())
	request := rig.NewRequest(t, s.API, "POST /v1/events", event)
	request.Header.Set("Authorization", "Bearer "+rig.APIKey)
	request.Header.Set("Traceparent", "00-"+overHTTP+"-"+producersSpan+"-01")
	require.Equal(t, http.StatusAccepted, rig.Send(t, request).Status)
	awaitBacklog(t, tenant, e.ID, 3)
	tenant.Switch(e.ID, "resume")
	tenant.Await(3, "status=delivered")
	s.Stop()

	traces := collectedSpans(t, backEnd)
	assert.Len(t, traces, 2)
	for _, id := range []string{overKafka, overHTTP} {
		spans := traces[id]
		require.Len(t, spans, 4)
		assert.Equal(t, "fan out", spans[0].GetName())
		assert.Equal(t, producersSpan, hex.EncodeToString(spans[0].GetParentSpanId()))
		for i, attempt := range spans[1:] {
			assert.Equal(t, spans[0].GetSpanId(), attempt.GetParentSpanId())
			assert.Equal(t, i < 2, attempt.GetStatus().GetCode() == trace.Status_STATUS_CODE_ERROR)
			assert.NotContains(t, attempt.String(), "private")
		}
	}
	assert.Empty(t, receiver.Requests()[0].Header.Get("Traceparent"))
}

// collectedSpans returns each trace's spans, in the order in which they began.
func collectedSpans(t *testing.T, backEnd *rig.Receiver) map[string][]*trace.Span {
	t.Helper()
	traces := map[string][]*trace.Span{}
	for _, arrival := range backEnd.Requests() {
		var export collector.ExportTraceServiceRequest
		require.NoError(t, proto.Unmarshal([]byte(arrival.Body), &export))
		for _, span := range export.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans() {
			id := hex.EncodeToString(span.GetTraceId())
			traces[id] = append(traces[id], span)
		}
	}
	for _, spans := range traces {
		slices.SortFunc(spans, func(a, b *trace.Span) int { return cmp.Compare(a.GetStartTimeUnixNano(), b.GetStartTimeUnixNano()) })
	}
	return traces
}
