package sender

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// waitBuckets reach from a prompt delivery to a day of retries.
var waitBuckets = []float64{.01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200, 86400}

var (
	attempts = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookferry_attempts_total",
		Help: "Attempts, by what followed: delivered, retried or failed.",
	}, []string{"outcome"})
	attemptsLeadingTo = map[delivery.Status]prometheus.Counter{
		delivery.Delivered: attempts.WithLabelValues("delivered"),
		delivery.Pending:   attempts.WithLabelValues("retried"),
		delivery.Failed:    attempts.WithLabelValues("failed"),
	}
	attemptDuration = promauto.NewHistogram(prometheus.HistogramOpts{
		Name:    "hookferry_attempt_duration_seconds",
		Help:    "How long attempts took.",
		Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
	})
	latency = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "hookferry_delivery_latency_seconds",
		Help:    "From an event's arrival, or a replay, to the 2xx, by whether the first attempt or a retry got it.",
		Buckets: waitBuckets,
	}, []string{"attempt"})
	firstLatency, retryLatency = latency.WithLabelValues("first"), latency.WithLabelValues("retry")

	retryLateness = promauto.NewHistogram(prometheus.HistogramOpts{
		Name:    "hookferry_retry_lateness_seconds",
		Help:    "How long after they were due retries began. Those that were parked for their own endpoint are left out.",
		Buckets: waitBuckets,
	})
	withheld = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookferry_withheld_deliveries_total",
		Help: "Deliveries that ended without a further request, by reason.",
	}, []string{"reason"})
	withheldFor = withheldCounters(delivery.EndpointDisabled, delivery.EndpointDeleted, delivery.WaitedTooLong, delivery.Cancelled,
		delivery.TransformError, delivery.ConversionError)

	batchSplits = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_batch_splits_total",
		Help: "Batches that a receiver refused, and that were sent again in two halves.",
	})
	disablings = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookferry_endpoint_disablings_total",
		Help: "Endpoints that were disabled by their profile's rules.",
	})
	parkedDeliveries = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookferry_parked_deliveries",
		Help: "Deliveries of this sender's partitions that wait in the database for a paused or slow endpoint.",
	})
	// A vector without labels is not exported until it is set. A plain gauge would make other services look like idle senders.
	slotUsage = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "hookferry_slot_usage_ratio",
		Help: "The share of this sender's --max-in-flight that is in use. From 0.5 on, slow endpoints wait for slots.",
	}, nil)
	heldEndpoints = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "hookferry_held_endpoints",
		Help: "Endpoints whose deliveries this sender holds back, by reason: endpoint_failing, network_outage or internal_error.",
	}, []string{"reason"})
	networkOutage = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "hookferry_network_outage",
		Help: "1 while this sender takes the fault to be ours: its resolver or proxy is down, or most working endpoints do not answer.",
	}, nil)
	networkOutageSeconds = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookferry_network_outage_seconds_total",
		Help: "Time spent in such outages. It shows those that fall between two scrapes.",
	}, nil)
)

// measureOutage records whether there is an outage now, and whether there was one at the previous call, elapsed ago.
func measureOutage(is, was bool, elapsed time.Duration) {
	networkOutage.WithLabelValues().Set(float64(countIf(is)))
	networkOutageSeconds.WithLabelValues().Add(float64(countIf(was)) * elapsed.Seconds())
}

// withheldCounters creates the counters at zero, so that Prometheus sees their first increase.
func withheldCounters(reasons ...delivery.Reason) map[delivery.Reason]prometheus.Counter {
	counters := map[delivery.Reason]prometheus.Counter{}
	for _, reason := range reasons {
		counters[reason] = withheld.WithLabelValues(delivery.ReasonName(reason))
	}
	return counters
}

// measure counts the attempt of j that led to state.
func measure(j job, state *hookferryv1.DeliveryState, startedAt, endedAt time.Time) {
	attemptsLeadingTo[state.GetStatus()].Inc()
	attemptDuration.Observe(endedAt.Sub(startedAt).Seconds())
	if due := j.delivery.GetDueAt(); due != nil && !j.parked() && j.delivery.GetExtraAttempts() == 0 {
		retryLateness.Observe(max(startedAt.Sub(due.AsTime()), 0).Seconds())
	}
	if state.GetStatus() != delivery.Delivered {
		return
	}
	histogram := retryLatency
	if state.GetAttemptCount() == 1 {
		histogram = firstLatency
	}
	createdAt, _ := ids.Delivery.Time(state.GetId())
	// The broker's clock may be ahead of ours.
	histogram.Observe(max(endedAt.Sub(createdAt), 0).Seconds())
}
