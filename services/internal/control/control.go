// Package control holds the operations that people and programs ask for. The API
// and the portal both call it, so a rule holds for both or for neither.
package control

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// kafkaPatience is how long a caller waits before being told that Kafka is down.
const kafkaPatience = 10 * time.Second

// Control is safe for concurrent use.
type Control struct {
	Kafka    *kafka.Writer
	Store    *store.Store
	Health   *redis.Store
	Vault    *vault.Vault
	Profiles *profile.Set
	Guard    *egress.Guard
	Outbound outbound.Connector
	Types    *eventtype.Catalog
	Tracer   *tracing.Tracer
	// MaxEndpoints is the limit for one tenant.
	MaxEndpoints int
	// MaxConcurrency applies to the endpoints that set none.
	MaxConcurrency int
	// MaxReadTime is how long one request may read from the database.
	MaxReadTime time.Duration
	// PublicURL is where browsers reach the portal.
	PublicURL string
	Log       *slog.Logger

	// partner is set if the caller is a tenant's own person, not the operator.
	partner bool
}

// FieldError names the input that is wrong, and the cause.
type FieldError = event.FieldError

// ConflictError says what to do first, because the present state forbids the operation.
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

// ForbiddenError says what the caller lacks.
type ForbiddenError string

func (e ForbiddenError) Error() string { return string(e) }

// NotFoundError names the kind of thing that does not exist.
type NotFoundError string

func (e NotFoundError) Error() string { return "no such " + string(e) }

// UnavailableError is a fault of ours that callers may be told the cause of.
type UnavailableError string

func (e UnavailableError) Error() string { return string(e) }

const (
	// errKafkaDown says that a write was not acknowledged. It may still take effect.
	errKafkaDown = UnavailableError("no acknowledgement came from Kafka; try again")
	errLogBehind = UnavailableError("the delivery log has not caught up; try again")
)

func invalid(field string, cause error) error {
	if cause == nil {
		return nil
	}
	return &FieldError{Field: field, Cause: cause.Error()}
}

func invalidf(field, format string, args ...any) error {
	return &FieldError{Field: field, Cause: fmt.Sprintf(format, args...)}
}

// orMissing names what the store did not find.
func orMissing(err error, what NotFoundError) error {
	if errors.Is(err, storage.ErrNotFound) {
		return what
	}
	return err
}

func (c *Control) write(ctx context.Context, records ...*kgo.Record) error {
	ctx, cancel := context.WithTimeout(ctx, kafkaPatience)
	defer cancel()
	if c.Kafka.Write(ctx, records...) != nil {
		return errKafkaDown
	}
	return nil
}

func checkCursor(page storage.Page, kind ids.Kind) error {
	if page.Before != "" && !kind.Valid(page.Before) {
		return invalidf("cursor", "is not a next_cursor of this list")
	}
	return nil
}
