// Package tracing continues a producer's W3C trace through fan-out and each attempt.
// A nil Tracer is off: its methods return at once, and add nothing to any record.
package tracing

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const (
	tracesPath = "/v1/traces"
	// flushTimeout keeps a collector that is down from delaying shutdown.
	flushTimeout = 3 * time.Second
)

var w3c propagation.TraceContext

// Tracer is safe for concurrent use.
type Tracer struct {
	provider *sdktrace.TracerProvider
	tracer   trace.Tracer
}

// Start sets up the exporter without waiting for the collector. Spans that cannot be exported are dropped.
func Start(collector *url.URL, version string, log *slog.Logger) (*Tracer, error) {
	if !strings.HasSuffix(collector.Path, tracesPath) {
		collector = collector.JoinPath(tracesPath)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot export traces", "error", err) }))
	ctx := context.Background()
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(collector.String()))
	if err != nil {
		return nil, fmt.Errorf("set up tracing: %w", err)
	}
	process, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "hookferry"), attribute.String("service.version", version)),
		resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(process))
	return &Tracer{provider, provider.Tracer("github.com/hookferry/hookferry")}, nil
}

// Close sends the last spans.
func (t *Tracer) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	_ = t.provider.Shutdown(ctx) // Lost traces should not fail the process.
}

// ContextOf returns the request's context, with the trace from its headers.
func (t *Tracer) ContextOf(r *http.Request) context.Context {
	if t == nil {
		return r.Context()
	}
	return w3c.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
}

// Inject puts the trace of ctx into the record's headers, and returns the record.
func (t *Tracer) Inject(ctx context.Context, record *kgo.Record) *kgo.Record {
	if t == nil {
		return record
	}
	carrier := propagation.MapCarrier{}
	w3c.Inject(ctx, carrier)
	for key, value := range carrier {
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: key, Value: []byte(value)})
	}
	return record
}
