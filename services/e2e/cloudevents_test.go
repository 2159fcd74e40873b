package e2e_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/binding"
	"github.com/cloudevents/sdk-go/v2/binding/format"
	"github.com/cloudevents/sdk-go/v2/binding/spec"
	"github.com/cloudevents/sdk-go/v2/event"
	cehttp "github.com/cloudevents/sdk-go/v2/protocol/http"
	"github.com/cloudevents/sdk-go/v2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// recordWriter lets the SDK fill a record, as its Kafka binding says.
type recordWriter struct{ kgo.Record }

func (w *recordWriter) header(name string, value any) error {
	text, err := types.Format(value)
	w.Headers = append(w.Headers, kgo.RecordHeader{Key: name, Value: []byte(text)})
	return err
}

func (w *recordWriter) SetStructuredEvent(_ context.Context, f format.Format, body io.Reader) error {
	if err := w.header("content-type", f.MediaType()); err != nil {
		return err
	}
	return w.SetData(body)
}

func (w *recordWriter) SetAttribute(attribute spec.Attribute, value any) error {
	if attribute.Kind() == spec.DataContentType {
		return w.header("content-type", value)
	}
	return w.header("ce_"+attribute.Name(), value)
}

func (w *recordWriter) SetExtension(name string, value any) error { return w.header("ce_"+name, value) }
func (*recordWriter) Start(context.Context) error                 { return nil }
func (*recordWriter) End(context.Context) error                   { return nil }

func (w *recordWriter) SetData(body io.Reader) (err error) {
	w.Value, err = io.ReadAll(body)
	return err
}

// cloudEvents returns one event for each kind of data, and the payload that each must become.
func cloudEvents(t *testing.T, tenant string) (events []event.Event, payloads []string) {
	t.Helper()
	for _, data := range []struct {
		contentType string
		value       any
		payload     string
	}{
		{event.ApplicationJSON, []byte(fragileData), fragileData},
		{event.ApplicationJSON, json.RawMessage(`[1.50]`), `[1.50]`},
		{event.TextPlain, "hello", `"hello"`},
		{event.ApplicationJSON, nil, "null"},
	} {
		e := event.New()
		e.SetSource("/shop")
		e.SetID("order.1042")
		e.SetType("com.acme.order.paid")
		e.SetTime(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC))
		e.SetExtension("tenant", tenant)
		if data.value != nil {
			require.NoError(t, e.SetData(data.contentType, data.value))
		}
		events, payloads = append(events, e), append(payloads, data.payload)
	}
	return events, payloads
}

func TestCloudEvents(t *testing.T) {
	t.Parallel()
	s := start(t)
	send := func(t *testing.T, request *http.Request) {
		request.Header.Set("Authorization", "Bearer "+rig.APIKey)
		response := rig.Send(t, request)
		require.Equal(t, http.StatusAccepted, response.Status, response.Body)
	}
	ways := map[string]func(*testing.T, []event.Event){
		"HTTP batch": func(t *testing.T, events []event.Event) {
			request, err := cehttp.NewHTTPRequestFromEvents(t.Context(), s.API+"/v1/events/batch", events)
			require.NoError(t, err)
			send(t, request)
		},
	}
	for mode, force := range map[string]func(context.Context) context.Context{"binary": binding.WithForceBinary, "structured": binding.WithForceStructured} {
		ways["HTTP "+mode] = func(t *testing.T, events []event.Event) {
			for _, e := range events {
				request, err := cehttp.NewHTTPRequestFromEvent(force(t.Context()), s.API+"/v1/events", e)
				require.NoError(t, err)
				send(t, request)
			}
		}
		ways["Kafka "+mode] = func(t *testing.T, events []event.Event) {
			for _, e := range events {
				writer := new(recordWriter)
				_, err := binding.Write(force(t.Context()), binding.ToMessage(&e), writer, writer)
				require.NoError(t, err)
				require.NoError(t, s.Client(t).ProduceSync(t.Context(), &writer.Record).FirstErr())
			}
		}
	}
	for name, produce := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
			tenant.CreateEndpoint(receiver.URL, `"event_types": ["com.acme.*"]`)
			events, payloads := cloudEvents(t, tenant.Name)
			produce(t, events)

			var got []string
			for _, d := range tenant.Await(len(events), "status=delivered") {
				got = append(got, tenant.Delivery(d.ID).Payload)
				assert.Regexp(t, `^order_1042-[0-9a-f]{16}$`, d.EventID)
			}
			assert.ElementsMatch(t, payloads, got)
			assert.Contains(t, receiver.Requests()[0].Body, "2026-03-01T12:00:00")
		})
	}
}
