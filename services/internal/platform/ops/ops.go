// Package ops serves the liveness and readiness probes, the metrics and the profiler.
package ops

import (
	"io"
	"net/http"
	"net/http/pprof"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Status is whether the process's services can work. Its zero value is not ready.
type Status struct{ ready atomic.Bool }

// SetReady sets what /readyz reports.
func (s *Status) SetReady(ready bool) { s.ready.Store(ready) }

// Handler serves /healthz, /readyz and /metrics, and /debug/pprof if profiling is set.
func (s *Status) Handler(profiling bool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "alive\n") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !s.ready.Load() {
			http.Error(w, "starting or stopping; the log says what for", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ready\n")
	})
	mux.Handle("GET /metrics", promhttp.Handler())
	if profiling {
		mux.HandleFunc("GET /debug/pprof/", pprof.Index)
		mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	}
	return mux
}

// ReportVersion adds the version to the metrics.
func ReportVersion(version string) {
	promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookferry_build_info", Help: "Always 1. The label has the version.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
}
