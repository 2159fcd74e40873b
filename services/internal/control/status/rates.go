package status

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	sampleInterval = 10 * time.Second
	// rateWindow is the longest time that a rate is the mean of. Under minRateWindow, it would mostly show when the services commit.
	rateWindow    = time.Minute + sampleInterval
	minRateWindow = time.Second
)

// Rates are records a second, over about the last minute. They come from Kafka's offsets, so they cover all replicas.
type Rates struct {
	Seconds     float64 `json:"seconds" doc:"How long a time they are the mean of. It is less than a minute just after this replica's start."`
	Events      float64 `json:"events" doc:"Written to the events topic and the sources' topics."`
	Fanout      float64 `json:"fanout" doc:"Of those, finished by fan-out."`
	Deliveries  float64 `json:"deliveries" doc:"Queued for the senders, retries and replays included."`
	Sender      float64 `json:"sender" doc:"Of those, sent, skipped or parked."`
	Retries     float64 `json:"retries" doc:"Scheduled."`
	Projector   float64 `json:"projector" doc:"Entries stored in the delivery log."`
	DeadLetters float64 `json:"dead_letters"`
}

// sample is how far each partition had been written and read at one time.
type sample struct {
	at      time.Time
	offsets map[partition]offsets
}

type offsets struct{ written, finished int64 }

func sampleOf(positions map[partition]*position) sample {
	s := sample{time.Now(), make(map[partition]offsets, len(positions))}
	for key, p := range positions {
		s.offsets[key] = offsets{p.end, p.next + p.finished}
	}
	return s
}

// meter keeps the samples of the last rateWindow, oldest first.
type meter struct {
	mu      sync.Mutex
	samples []sample
}

// Run samples Kafka's offsets until ctx ends, so that the first Read after a quiet time has rates too.
func (r *Reader) Run(ctx context.Context) error {
	take := func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		// Read reports a Kafka that is down.
		if positions, err := readPositions(ctx, r.Kafka, groupNames(r.Kafka.Prefix), readSourcePositions(ctx, r.Kafka, r.Store.Sources)); err == nil {
			r.meter.add(sampleOf(positions))
		}
	}
	take(ctx)
	background.Every(ctx, sampleInterval, take)
	return nil
}

func (m *meter) add(s sample) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.samples = append(slices.DeleteFunc(m.samples, func(old sample) bool { return s.at.Sub(old.at) > rateWindow }), s)
}

// ratesAt compares now with the oldest sample in the window. It returns nil if there is none.
func (m *meter) ratesAt(now sample, prefix topics.Prefix) *Rates {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.samples, func(s sample) bool { return now.at.Sub(s.at) <= rateWindow })
	if i < 0 || now.at.Sub(m.samples[i].at) < minRateWindow {
		return nil
	}
	return ratesBetween(m.samples[i], now, prefix)
}

func ratesBetween(before, now sample, prefix topics.Prefix) *Rates {
	r := &Rates{Seconds: now.at.Sub(before.at).Seconds()}
	for key, current := range now.offsets {
		earlier, existed := before.offsets[key]
		if _, isOurs := prefix.Reader(key.topic); !existed && !isOurs {
			// A source's history is not new traffic.
			continue
		}
		// Offsets fall when a topic is made anew, or a repair rewinds a group.
		written, finished := float64(max(current.written-earlier.written, 0)), float64(max(current.finished-earlier.finished, 0))
		switch {
		case key.topic == prefix.Overflow():
			// These were counted when they first arrived.
		case key.topic == prefix.Deliveries():
			r.Deliveries, r.Sender = r.Deliveries+written, r.Sender+finished
		case key.topic == prefix.Log():
			r.Projector += finished
		case key.topic == prefix.Dead():
			r.DeadLetters += written
		case prefix.DelayOf(key.topic) > 0:
			r.Retries += written
		default:
			r.Events, r.Fanout = r.Events+written, r.Fanout+finished
		}
	}
	for _, count := range []*float64{&r.Events, &r.Fanout, &r.Deliveries, &r.Sender, &r.Retries, &r.Projector, &r.DeadLetters} {
		*count = math.Round(1000**count/r.Seconds) / 1000
	}
	r.Seconds = math.Round(r.Seconds)
	return r
}
