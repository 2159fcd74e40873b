package status

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestRatesAreTheOffsetsThatPassedInTheWindow(t *testing.T) {
	const prefix = topics.Prefix("hf")
	start := time.Now()
	var m meter
	assert.Nil(t, m.ratesAt(sample{at: start}, prefix), "no sample yet")

	m.add(sample{start.Add(-time.Hour), nil})
	m.add(sample{start, map[partition]offsets{
		{"hf.events", 0}: {100, 100}, {"shop.orders", 0}: {10, 10}, {"hf.overflow", 0}: {}, {"hf.deliveries", 0}: {50, 50},
		{"hf.log", 0}: {900, 900}, {"hf.log", 1}: {}, {"hf.dead", 0}: {},
	}})
	assert.Len(t, m.samples, 1)
	assert.Nil(t, m.ratesAt(sample{at: start.Add(time.Millisecond)}, prefix), "too short a time")
	assert.Nil(t, m.ratesAt(sample{at: start.Add(time.Hour)}, prefix), "Kafka was down since")

	later := sample{start.Add(10 * time.Second), map[partition]offsets{
		{"hf.events", 0}: {200, 150}, {"shop.orders", 0}: {20, 20}, {"hf.overflow", 0}: {70, 70}, {"hf.deliveries", 0}: {350, 250},
		{"hf.dead", 0}: {1, 1}, {"hf.log", 1}: {40, 40},
		// A rebuild, a topic that a pattern has just found, and a delay topic that was created on demand.
		{"hf.log", 0}: {900, 0}, {"shop.history", 0}: {1e6, 1e6}, {"hf.retry.2.30s", 0}: {5, 0},
	}}
	want := &Rates{Seconds: 10, Events: 11, Fanout: 6, Deliveries: 30, Sender: 20, Retries: 0.5, Projector: 4, DeadLetters: 0.1}
	assert.Equal(t, want, m.ratesAt(later, prefix))
}
