package control

import (
	"context"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Overview says what is wrong across all tenants. All who ask share its reads, which are repeated only while someone does.
type Overview struct {
	// Status has the pipeline's rates only while its Run does.
	Status *status.Reader

	endpoints  *Endpoints
	deliveries *Deliveries
	snapshot   *sharedRead[status.Status]
	problems   *sharedRead[diagnosis.Endpoints]
	unsent     *sharedRead[map[string]diagnosis.Unsent]
}

func newOverview(c Config, ops *Operations) *Overview {
	reader := &status.Reader{Kafka: c.Kafka, Store: c.Store, Redis: c.Redis, DefaultConcurrency: c.DefaultConcurrency}
	o := &Overview{Status: reader, endpoints: ops.Endpoints, deliveries: ops.Deliveries}
	// The Reader has a cache too, but makes every caller wait for a backend that hangs.
	o.snapshot = &sharedRead[status.Status]{timeout: c.MaxReadTime, read: func(context.Context) (status.Status, error) { return reader.Read(), nil }}
	o.problems = &sharedRead[diagnosis.Endpoints]{timeout: c.MaxReadTime, freshFor: time.Second, read: o.examineAll}
	o.unsent = &sharedRead[map[string]diagnosis.Unsent]{timeout: c.MaxReadTime, freshFor: time.Second, read: o.readAllUnsent}
	return o
}

// Report is the state of the whole installation. Callers must not modify it.
type Report struct {
	diagnosis.Diagnosis
	Status    status.Status
	Endpoints diagnosis.Endpoints
}

// Diagnose reports on what it can read. A backend that is down is a finding, and no error.
func (o *Overview) Diagnose(ctx context.Context) (r Report, err error) {
	var reads sync.WaitGroup
	reads.Go(func() { r.Status, err = o.snapshot.get(ctx) })
	reads.Go(func() {
		var failed error
		if r.Endpoints, failed = o.problems.get(ctx); failed != nil {
			o.endpoints.log.Warn("cannot find out which endpoints have problems", "error", failed)
			r.Endpoints = diagnosis.Endpoints{Incomplete: true}
		}
	})
	reads.Wait()
	r.Diagnosis = diagnosis.Diagnose(r.Status, r.Endpoints)
	return r, err
}

// History is Deliveries.History for all endpoints together.
func (o *Overview) History(ctx context.Context, span time.Duration, starts []time.Time) ([]Period, error) {
	return o.deliveries.History(ctx, &Endpoint{Endpoint: &endpoint.Endpoint{ID: deliverylog.AllEndpoints}}, span, starts)
}
