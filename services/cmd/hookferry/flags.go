package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
)

// sharedFlags are those of both dev and serve.
type sharedFlags struct {
	Listen        string `default:"${host}:8080" placeholder:"${host}:8080" help:"Address of the API, the console and the portal."`
	OpsListen     string `default:"${host}:9090" placeholder:"${host}:9090" help:"Address of /healthz, /readyz and /metrics."`
	layoutFlags   `embed:""`
	DrainTimeout  time.Duration   `default:"10s" help:"How long requests in flight may take to finish after a stop or a rebalance."`
	LogFormat     string          `default:"${log_format}" enum:"text,json" help:"text or json."`
	LogLevel      slog.Level      `default:"info" help:"debug (which logs every attempt), info, warn or error."`
	EndpointKinds []endpoint.Kind `default:"http,pull" placeholder:"KIND" help:"The kinds that a new endpoint can have: http, pull, sqs and kafka. The default is http,pull."`
	Pprof         bool            `help:"Serve /debug/pprof at --ops-listen."`

	keyFlags `embed:"" group:"Keys"`
	Egress   egressFlags  `embed:"" group:"Reaching endpoints"`
	Portal   portalFlags  `embed:"" group:"Portal"`
	SignIn   signInFlags  `embed:"" group:"Signing in to the console"`
	Limits   limitFlags   `embed:"" group:"Limits"`
	Tracing  tracingFlags `embed:"" group:"Tracing"`
	Mail     mailFlags    `embed:"" group:"Mail to partners"`
}

type limitFlags struct {
	eventLimit `embed:""`

	MaxResponseBodyBytes   int           `default:"8192" help:"How much of a response's body the log keeps."`
	MaxResponseHeaderBytes int           `default:"8192" help:"How much of a response's headers the log keeps."`
	MaxEndpoints           int           `default:"1000" help:"Endpoints per tenant."`
	MaxConcurrency         int           `default:"32" help:"Requests in flight for an endpoint that sets no max_concurrency."`
	MaxInFlight            int           `default:"4096" help:"Requests in flight for one sender. Slow endpoints share half of them."`
	MaxParkedAge           time.Duration `default:"72h" help:"How long a delivery may wait for a paused or slow endpoint before it fails."`
	MaxReadTime            time.Duration `default:"5s" help:"How long a GET of the API or the portal may read from the database."`

	retentionFlags `embed:""`
}

type eventLimit struct {
	MaxEventBytes int `default:"1048576" help:"Size of one event."`
}

func (f *sharedFlags) check() error {
	if len(f.EndpointKinds) == 0 {
		return errors.New("--endpoint-kinds needs at least one of http, pull, sqs and kafka")
	}
	return cmp.Or(
		within("drain-timeout", f.DrainTimeout, 0, time.Hour),
		// A log record must have room for an attempt as well as its event.
		within("max-response-body-bytes", f.Limits.MaxResponseBodyBytes, 1, 256<<10),
		within("max-response-header-bytes", f.Limits.MaxResponseHeaderBytes, 1, 64<<10),
		within("max-endpoints", f.Limits.MaxEndpoints, 1, 10_000),
		within("max-concurrency", f.Limits.MaxConcurrency, 1, control.MaxConcurrency),
		within("max-in-flight", f.Limits.MaxInFlight, 4, 1_000_000),
		within("max-parked-age", f.Limits.MaxParkedAge, time.Second, century),
		within("max-read-time", f.Limits.MaxReadTime, 100*time.Millisecond, 10*time.Minute),
	)
}

const century = 100 * 365 * 24 * time.Hour

func within[T cmp.Ordered](flag string, value, lowest, highest T) error {
	if value < lowest || value > highest {
		return fmt.Errorf("--%s must be from %v to %v, not %v", flag, lowest, highest, value)
	}
	return nil
}

func (f *sharedFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

type mailFlags struct {
	SMTPURL     string `name:"smtp-url" placeholder:"URL" help:"The SMTP server for mail to endpoints' contacts, such as smtp://user:password@host:587."`
	SMTPURLFile string `name:"smtp-url-file" placeholder:"FILE" help:"Read --smtp-url from a file."`
	MailFrom    string `placeholder:"ADDRESS" help:"The sender of the mails, such as 'Acme <webhooks@example.com>'."`

	// sender is nil if no mail is to be sent.
	sender *mail.Sender
}

func (f *mailFlags) check() (err error) {
	if err := readSecret("smtp-url", &f.SMTPURL, f.SMTPURLFile); err != nil || f.SMTPURL == "" {
		return err
	}
	f.sender, err = mail.Open(f.SMTPURL, f.MailFrom)
	return err
}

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

// apiFlags are shared by the commands that call the API.
type apiFlags struct {
	URL        string `default:"http://127.0.0.1:8080" help:"Address of the API."`
	APIKey     string `placeholder:"KEY" help:"An API key. Required."`
	APIKeyFile string `placeholder:"FILE" help:"Read --api-key from a file."`
}

func (f *apiFlags) readKey() error {
	if err := readSecret("api-key", &f.APIKey, f.APIKeyFile); err != nil || f.APIKey != "" {
		return err
	}
	return errors.New("--api-key is required; hookferry dev prints its key when it starts")
}

func (f *apiFlags) connect() (*apiclient.API, error) {
	if err := f.readKey(); err != nil {
		return nil, err
	}
	return apiclient.New(f.URL, f.APIKey)
}
