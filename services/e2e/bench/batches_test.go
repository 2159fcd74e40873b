//go:build linux

package bench

import "testing"

func BenchmarkBatches(b *testing.B) {
	s, batched := newTestbed(b, baseline{}), healthy(endpoints)
	batched.name, batched.batch = "batched", `{"max_events": 100, "max_wait": "2s"}`
	s.compareWithin(0.6, "in batches of 100", "in single requests", load{s.create(batched), viaKafka}, load{s.create(healthy(endpoints)), viaKafka})
	b.ReportMetric(float64(s.receiver.batched.Load())/float64(s.receiver.batches.Load()), "events/batch")
}
