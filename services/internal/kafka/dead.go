package kafka

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"
)

var deadLetters = promauto.NewCounter(prometheus.CounterOpts{
	Name: "hookferry_dead_letters_total",
	Help: "Records that could not be used and were copied to the dead topic.",
})

// AddDeadLetter copies a record that cannot be used to the dead topic.
func (b *Batch) AddDeadLetter(source *kgo.Record, reason error) {
	deadLetters.Inc()
	b.writer.Log.Warn("dead letter", "topic", source.Topic, "partition", source.Partition, "offset", source.Offset, "reason", reason)
	b.Add(b.writer.DeadRecord(source, reason))
}
