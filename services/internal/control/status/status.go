// Package status finds out how an installation is doing. It asks the backends and
// not the services, so it also knows of a service that is not running.
package status

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

const (
	// readTimeout keeps a read within the usual 10 s of a metrics scrape.
	readTimeout = 6 * time.Second
	// cacheTTL lets many API clients and scrapers share one read.
	cacheTTL       = time.Second
	listedBacklogs = 10
)

// Status is a snapshot of the installation. The part that a backend supplies is absent while that is down.
type Status struct {
	At       time.Time     `json:"at"`
	Backends []Backend     `json:"backends" nullable:"false"`
	Kafka    *KafkaStatus  `json:"kafka,omitempty"`
	Held     *HeldStatus   `json:"held,omitempty"`
	Database *StoredStatus `json:"database,omitempty"`
}

// Backend says whether Kafka, Redis, the database or ClickHouse responded. ClickHouse is listed only while it has the log.
type Backend struct {
	Name  string `json:"name" enum:"kafka,redis,database,clickhouse"`
	Up    bool   `json:"up"`
	Error string `json:"error,omitempty"`
}

// HeldStatus is what senders hold back of their own accord, as Redis has it.
type HeldStatus struct {
	EndpointFailing int                 `json:"endpoint_failing" doc:"Endpoints whose deliveries wait in a grace period."`
	NetworkOutage   int                 `json:"network_outage" doc:"Endpoints whose deliveries wait for a fault in our network to end."`
	InternalError   int                 `json:"internal_error" doc:"Endpoints whose deliveries wait for another fault on our side, which the sender's log names."`
	ShortOfSlots    int                 `json:"short_of_slots" doc:"Endpoints whose deliveries wait because their sender is at --max-in-flight. Add senders, or raise that."`
	OutageCauses    []redis.OutageCause `json:"outage_causes" nullable:"false" enum:"no_answers,resolver,proxy" doc:"Empty unless a sender is in a network outage."`
}

// StoredStatus is what the database knows.
type StoredStatus struct {
	ParkedDeliveries    int64             `json:"parked_deliveries"`
	QueuedInOrder       int64             `json:"queued_in_order,omitempty" doc:"Deliveries that wait in the queues of ordered endpoints. Absent if there are none."`
	QueuedForPull       int64             `json:"queued_for_pull,omitempty" doc:"Deliveries of pull endpoints that are not acknowledged. Absent if there are none."`
	LargestBacklogs     []EndpointBacklog `json:"largest_backlogs" nullable:"false"`
	Endpoints           int64             `json:"endpoints"`
	DisabledEndpoints   int64             `json:"disabled_endpoints"`
	DeadLetters         int64             `json:"dead_letters" doc:"Those that have not been published again."`
	DeadLettersLastHour int64             `json:"dead_letters_last_hour"`
	RunningRecoveries   int64             `json:"running_recoveries"`
	RunningRepairs      int64             `json:"running_repairs"`
	WaitingSources      []WaitingSource   `json:"waiting_sources" nullable:"false"`
}

// WaitingSource is a source of which fan-out cannot read all, or any.
type WaitingSource struct {
	Source string    `json:"source" doc:"Its name, topic or pattern."`
	Reason string    `json:"reason" enum:"unreadable,registry" doc:"A topic cannot be read, or the schema registry is down or refuses us."`
	Cause  string    `json:"cause"`
	Since  time.Time `json:"since"`
}

// EndpointBacklog is the deliveries that are parked or queued for one endpoint.
type EndpointBacklog struct {
	Tenant     string            `json:"tenant"`
	EndpointID string            `json:"endpoint_id"`
	Paused     bool              `json:"paused"`
	Reason     health.WaitReason `json:"reason" doc:"As in an endpoint's backlog."`
	Count      int64             `json:"count"`
	Since      time.Time         `json:"since"`
}

// Reader reads and caches the status. It is safe for concurrent use.
type Reader struct {
	Kafka *kafka.Writer
	Store *store.Store
	Redis *redis.Store
	// DefaultConcurrency applies to the endpoints that set no max_concurrency.
	DefaultConcurrency int

	mu     sync.Mutex
	latest Status
	readAt time.Time
	meter  meter
}

// Read returns a status that was read within the last second. Callers must not modify it.
func (r *Reader) Read() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.readAt) > cacheTTL {
		r.latest = r.readNow()
		r.readAt = time.Now()
	}
	return r.latest
}

func (r *Reader) readNow() Status {
	// The result is shared, so no caller's context may cancel the read.
	ctx, cancel := context.WithTimeout(storage.WithWorkload(context.Background(), storage.Status, ""), readTimeout)
	defer cancel()
	status := Status{At: time.Now().UTC().Truncate(time.Millisecond)}
	var kafkaErr, redisErr, storeErr, clickHouseErr error
	var usesClickHouse bool
	var readers sync.WaitGroup
	readers.Go(func() { status.Kafka, kafkaErr = ReadKafka(ctx, r.Kafka, r.Store.Sources) })
	readers.Go(func() { status.Held, redisErr = r.readHeld(ctx) })
	readers.Go(func() { status.Database, storeErr = r.readStore(ctx) })
	readers.Go(func() { usesClickHouse, clickHouseErr = r.Store.CheckClickHouse(ctx) })
	readers.Wait()
	if status.Kafka != nil {
		status.Kafka.Rates = r.meter.ratesAt(status.Kafka.sample, r.Kafka.Prefix)
	}
	status.Backends = []Backend{backend("kafka", kafkaErr), backend("redis", redisErr), backend("database", storeErr)}
	if usesClickHouse {
		status.Backends = append(status.Backends, backend("clickhouse", clickHouseErr))
	}
	return status
}

func backend(name string, err error) Backend {
	switch {
	case err == nil:
		return Backend{Name: name, Up: true}
	case errors.Is(err, context.DeadlineExceeded):
		return Backend{Name: name, Error: "no answer in time"}
	}
	return Backend{Name: name, Error: err.Error()}
}

func (r *Reader) readHeld(ctx context.Context) (*HeldStatus, error) {
	holds, err := r.Redis.Holds(ctx)
	if err != nil {
		return nil, err
	}
	return &HeldStatus{holds.Failing, holds.Unreachable, holds.Internal, holds.ShortOfSlots, append([]redis.OutageCause{}, holds.Causes...)}, nil
}

// waitReasons ignores Redis errors, which Status.Backends already reports.
func (r *Reader) waitReasons(ctx context.Context, endpoints []*endpoint.Endpoint, backlogs []backlog.Summary) ([]health.WaitReason, error) {
	endpointIDs := make([]string, len(endpoints))
	for i, e := range endpoints {
		endpointIDs[i] = e.ID
	}
	responseTimes, err := deliverylog.ResponseTimes(ctx, r.Store.Log, endpointIDs, time.Now())
	if err != nil {
		return nil, err
	}
	unreachable, _ := r.Redis.Unreachable(ctx, endpointIDs...)
	states, err := r.Redis.Read(ctx, endpointIDs...)
	if err != nil {
		states = make([]health.State, len(endpoints))
	}
	reasons := make([]health.WaitReason, len(endpoints))
	for i, e := range endpoints {
		pace := health.Capacity{Concurrency: cmp.Or(e.MaxConcurrency, r.DefaultConcurrency), ResponseTime: responseTimes[e.ID], Ready: backlogs[i].Ready()}
		reasons[i] = states[i].With(e.DisabledState).WaitReason(e, e.ProfileIn(r.Kafka.Profiles), pace, unreachable[e.ID])
	}
	return reasons, nil
}

func (r *Reader) readStore(ctx context.Context) (*StoredStatus, error) {
	counts, err := r.Store.Counts(ctx, time.Now().Add(-time.Hour))
	if err != nil {
		return nil, err
	}
	totals, largest, err := r.Store.Backlogs().Largest(ctx, listedBacklogs)
	if err != nil {
		return nil, err
	}
	problems, err := r.Store.Sources.Problems(ctx, time.Now())
	if err != nil {
		return nil, err
	}
	stored := &StoredStatus{
		ParkedDeliveries: totals.Parked, QueuedInOrder: totals.Ordered, QueuedForPull: totals.Pulled,
		LargestBacklogs: []EndpointBacklog{}, WaitingSources: []WaitingSource{},
		Endpoints: counts.Endpoints, DisabledEndpoints: counts.DisabledEndpoints,
		DeadLetters: counts.DeadLetters, DeadLettersLastHour: counts.RecentDeadLetters,
		RunningRecoveries: counts.RunningRecoveries, RunningRepairs: counts.RunningRepairs,
	}
	for _, problem := range problems {
		stored.WaitingSources = append(stored.WaitingSources, WaitingSource(problem))
	}
	endpoints := make([]*endpoint.Endpoint, len(largest))
	for i, b := range largest {
		e, err := r.Store.Endpoints.GetAny(ctx, b.EndpointID)
		if err != nil && !errors.Is(err, storage.ErrNotFound) {
			return nil, err
		}
		endpoints[i] = cmp.Or(e, &endpoint.Endpoint{ID: b.EndpointID})
	}
	reasons, err := r.waitReasons(ctx, endpoints, largest)
	if err != nil {
		return nil, err
	}
	for i, b := range largest {
		stored.LargestBacklogs = append(stored.LargestBacklogs, EndpointBacklog{
			Tenant: endpoints[i].Tenant, EndpointID: b.EndpointID, Paused: endpoints[i].Paused(), Reason: reasons[i], Count: b.Count, Since: b.Since,
		})
	}
	return stored, nil
}
