package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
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

func (f *sharedFlags) check() error {
	if len(f.EndpointKinds) == 0 {
		return errors.New("--endpoint-kinds needs at least one of http, pull, sqs and kafka")
	}
	return cmp.Or(within("drain-timeout", f.DrainTimeout, 0, time.Hour), f.Limits.checkRanges())
}

func (f *sharedFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
