package main

import (
	"errors"
	"log/slog"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/platform/tracing"
)

type tracingFlags struct {
	OTLPEndpoint string `name:"otlp-endpoint" placeholder:"URL" help:"Send traces to this OTLP/HTTP collector, such as http://collector:4318. The standard OTEL_ variables apply."`
}

// tracer is nil while tracing is off.
func (f *tracingFlags) tracer(log *slog.Logger) (*tracing.Tracer, error) {
	if f.OTLPEndpoint == "" {
		return nil, nil
	}
	collector, err := url.Parse(f.OTLPEndpoint)
	if err != nil || collector.Host == "" || collector.Scheme != "http" && collector.Scheme != "https" {
		return nil, errors.New("--otlp-endpoint must be like http://collector:4318")
	}
	return tracing.Start(collector, version, log)
}
