package control

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// A delivery that ends without being handed out has its reason as the outcome.
const (
	handedOutOutcome    = "handed_out"
	acknowledgedOutcome = "acknowledged"
	leaseExpiredOutcome = "lease_expired"
)

var (
	pullOutcomes = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookferry_pull_deliveries_total",
		Help: "What happened to the deliveries of pull endpoints: handed_out, acknowledged, lease_expired, or the reason why one ended.",
	}, []string{"outcome"})
	pollsUnderWay = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookferry_pull_polls",
		Help: "Polls of pull endpoints that are under way.",
	})
	refusedPolls = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_pull_refused_polls_total",
		Help: "Polls that got a 429, because too many were under way.",
	})
)

func pulled(outcome string, count int) { pullOutcomes.WithLabelValues(outcome).Add(float64(count)) }
