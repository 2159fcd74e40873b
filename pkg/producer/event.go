package producer

import (
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/ksuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// ErrInvalidEvent is wrapped by the error for an event that Hookferry would
// refuse, which names the field and the cause. Trying again cannot help.
var ErrInvalidEvent = errors.New("invalid event")

// AllTenants, as an event's Tenant, sends it to every tenant that has a subscribed endpoint.
const AllTenants = eventrule.AllTenants

// Event is something that happened.
type Event struct {
	// Tenant is 1-128 of letters, digits and _ - . : @, starting with a letter or digit, or AllTenants.
	Tenant string
	// Type is 1-256 of letters, digits and _ - . : /.
	Type string
	// Data is one JSON value, which reaches the receiver byte for byte.
	Data []byte
	// ID is what receivers de-duplicate by: 1-128 of letters, digits and _ - :.
	// If it is empty, Publish generates one.
	ID string
	// OccurredAt defaults to the timestamp of the Kafka record.
	OccurredAt time.Time
	// SearchKeys are up to 10 texts of up to 128 characters, such as an order number, by which
	// the delivery log finds the event. Blank ones are dropped. Receivers do not get them.
	SearchKeys []string
	// Tenants, in place of Tenant, are up to 1,000 tenants, each of which gets the event as its own.
	Tenants []string
	// PayloadVersion is the version that Data is in. The default is the oldest in Hookferry's config file.
	// Only Hookferry knows the versions, so an unknown one becomes a dead letter.
	PayloadVersion string
	// OrderingKey is up to 256 bytes of text, such as a payment's id. An ordered endpoint gets the events of one key in the
	// order they were published, so publish the next only after Publish has returned.
	OrderingKey string
}

// encode returns the event's id and the value of its record.
func (e Event) encode(maxBytes int) (id string, value []byte, err error) {
	message := &hookferryv1.Event{
		Tenant: e.Tenant, Tenants: e.Tenants, Type: e.Type, Id: e.ID, Data: e.Data,
		SearchKeys: eventrule.WithoutBlankKeys(e.SearchKeys), PayloadVersion: e.PayloadVersion, OrderingKey: e.OrderingKey,
	}
	if e.Tenant == "" && e.Tenants != nil {
		if err := eventrule.SetTenants(message, e.Tenants); err != nil {
			return "", nil, fmt.Errorf("%w: %w", ErrInvalidEvent, err)
		}
	}
	if !e.OccurredAt.IsZero() {
		message.OccurredAt = timestamppb.New(e.OccurredAt)
	}
	if err := eventrule.Check(message); err != nil {
		return "", nil, fmt.Errorf("%w: %w", ErrInvalidEvent, err)
	}
	// Hookferry does not count a generated id against the limit.
	if size := proto.Size(message); size > maxBytes {
		return "", nil, fmt.Errorf("%w: data: makes the event %d bytes; the limit is %d (MaxEventBytes)", ErrInvalidEvent, size, maxBytes)
	}
	if e.ID == "" {
		message.Id = "evt_" + ksuid.New().String()
	}
	if value, err = proto.Marshal(message); err != nil {
		return "", nil, fmt.Errorf("%w: %w", ErrInvalidEvent, err)
	}
	return message.GetId(), value, nil
}
