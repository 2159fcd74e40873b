package control

import (
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka"
)

const errNoPartition = UnavailableError("Kafka must be reachable to make an endpoint ordered; try again")

// BatchSettings changes an endpoint's batches. A nil field keeps its value, or gets the default if there were no batches.
type BatchSettings struct {
	MaxEvents, MaxBytes *int
	MaxWait             *time.Duration
}

// Kinds lists the kinds that a new endpoint can have.
func (es *Endpoints) Kinds() []endpoint.Kind {
	if len(es.kinds) == 0 {
		return []endpoint.Kind{endpoint.HTTP, endpoint.Pull}
	}
	return es.kinds
}

// offers exempts the operator's own HTTP endpoints, so that a choice that is meant for partners cannot stop notices.
func (es *Endpoints) offers(tenant string, kind endpoint.Kind) bool {
	return slices.Contains(es.Kinds(), kind) || tenant == notice.Tenant && kind == endpoint.HTTP
}

// newKind returns the kind of a new endpoint.
func (es *Endpoints) newKind(tenant string, name *string) (kind endpoint.Kind, err error) {
	if name != nil && *name != "" {
		if kind, err = endpoint.ParseKind(*name); err != nil {
			return kind, invalidf("kind", "%.64q is not a kind; choose one of %s", *name, endpoint.KindNames(es.Kinds()))
		}
	}
	if !es.offers(tenant, kind) {
		return kind, invalidf("kind", "%s is not offered; choose one of %s, or have the operator add it to --endpoint-kinds",
			kind, endpoint.KindNames(es.Kinds()))
	}
	return kind, nil
}

func checkSameKind(e *endpoint.Endpoint, name string) error {
	if name != "" && name != e.Kind.String() {
		return invalidf("kind", "is %s and cannot change; create another endpoint", e.Kind)
	}
	return nil
}

// setOrdered pins the endpoint to the partition that its deliveries go to now, so that later ones queue behind them.
func setOrdered(e *endpoint.Endpoint, ordered bool, found lookups) error {
	if ordered && !e.Pinned {
		if found.partitions == 0 {
			return errors.Join(errNoPartition, found.partitionsErr)
		}
		e.Partition, e.Pinned = kafka.EndpointPartition(e.ID, found.partitions), true
	}
	e.Ordered = ordered
	return nil
}

func setBatch(e *endpoint.Endpoint, s BatchSettings) error {
	if s == (BatchSettings{}) {
		e.Batch = endpoint.Batch{}
		return nil
	}
	if !e.Batch.On() {
		e.Batch = endpoint.DefaultBatch
	}
	b := &e.Batch
	take(&b.MaxEvents, s.MaxEvents)
	take(&b.MaxWait, s.MaxWait)
	take(&b.MaxBytes, s.MaxBytes)
	err := allMistakes(
		invalidIf(b.MaxEvents < 1 || b.MaxEvents > endpoint.MaxBatchEvents, "batch.max_events", "must be from 1 to %d", endpoint.MaxBatchEvents),
		invalidIf(b.MaxWait < 0 || b.MaxWait > endpoint.MaxBatchWait, "batch.max_wait",
			`must be from 0 to %g seconds, as a number or a text such as "500ms"`, endpoint.MaxBatchWait.Seconds()),
		invalidIf(b.MaxBytes < endpoint.MinBatchBytes || b.MaxBytes > endpoint.MaxBatchBytes, "batch.max_bytes",
			"must be from %d to %d", endpoint.MinBatchBytes, endpoint.MaxBatchBytes),
	)
	b.MaxWait = b.MaxWait.Truncate(time.Millisecond) // As it is stored.
	return err
}
