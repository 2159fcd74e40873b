package status

import "github.com/prometheus/client_golang/prometheus"

var (
	backendUp = prometheus.NewDesc("hookferry_backend_up",
		"Whether the api service reaches Kafka, Redis and the database.", []string{"backend"}, nil)
	members = prometheus.NewDesc("hookferry_consumer_members",
		"Running copies of a service.", []string{"service"}, nil)
	lag = prometheus.NewDesc("hookferry_consumer_lag",
		"Records that are due and that a service has not finished.", []string{"service"}, nil)
	lagSeconds = prometheus.NewDesc("hookferry_consumer_lag_seconds",
		"How long a service's oldest unfinished record has been due.", []string{"service"}, nil)
	behindRetention = prometheus.NewDesc("hookferry_consumer_offsets_behind_retention",
		"Offsets that Kafka's retention has removed ahead of a service's position.", []string{"service"}, nil)
	logTopicRetention = prometheus.NewDesc("hookferry_log_topic_retention_seconds",
		"How far the projector may fall behind without losing records, by the retention flags.", nil, nil)
	waitingRetries = prometheus.NewDesc("hookferry_waiting_retries",
		"Retries that are not yet due.", nil, nil)
	overflowEvents = prometheus.NewDesc("hookferry_overflow_events",
		"Events that wait in the overflow topic, because their tenant is over its budget.", nil, nil)
	overflowSeconds = prometheus.NewDesc("hookferry_overflow_seconds",
		"How long the oldest event in the overflow topic has waited.", nil, nil)
	queuedDeliveries = prometheus.NewDesc("hookferry_queued_deliveries",
		"Deliveries that wait in the database, in the queue of an ordered or a pull endpoint.", []string{"queue"}, nil)
	disabledEndpoints = prometheus.NewDesc("hookferry_disabled_endpoints",
		"Endpoints that are disabled, for any reason.", nil, nil)
)

// Describe makes a Reader a prometheus.Collector.
func (r *Reader) Describe(to chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		backendUp, members, lag, lagSeconds, behindRetention, logTopicRetention, waitingRetries, overflowEvents, overflowSeconds, disabledEndpoints,
		queuedDeliveries,
	} {
		to <- desc
	}
}

// Collect leaves out what it cannot read, because a stale or zero lag would scale the wrong way.
func (r *Reader) Collect(to chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	gauge(logTopicRetention, r.Kafka.LogTopicRetention().Seconds())
	status := r.Read()
	for _, b := range status.Backends {
		gauge(backendUp, map[bool]float64{true: 1}[b.Up], b.Name)
	}
	if status.Kafka != nil {
		gauge(waitingRetries, float64(status.Kafka.WaitingRetries))
		gauge(overflowEvents, float64(status.Kafka.OverflowEvents))
		gauge(overflowSeconds, status.Kafka.OverflowSeconds)
		for _, group := range status.Kafka.Groups {
			if !group.Unused() {
				gauge(members, float64(len(group.Members)), group.Service)
			}
			gauge(lag, float64(group.Lag), group.Service)
			gauge(lagSeconds, group.LagSeconds, group.Service)
			gauge(behindRetention, float64(group.BehindRetention), group.Service)
		}
	}
	if status.Database != nil {
		gauge(disabledEndpoints, float64(status.Database.DisabledEndpoints))
		gauge(queuedDeliveries, float64(status.Database.QueuedInOrder), "ordered")
		gauge(queuedDeliveries, float64(status.Database.QueuedForPull), "pull")
	}
}
