package topics

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// DecodeDelivery reads a record of the deliveries topic or of a delay topic. The payload is a slice of value, not a copy:
// a copy would double the memory of a sender's queue, and the retrier does not look at it.
func DecodeDelivery(value []byte) (*hookferryv1.Delivery, error) {
	const eventField, dataField = 4, 5
	d := &hookferryv1.Delivery{}
	err := unmarshalExcept(value, d, eventField, func(encoded []byte) error {
		d.Event = &hookferryv1.Event{}
		return unmarshalExcept(encoded, d.Event, dataField, func(data []byte) error {
			d.Event.Data = slices.Clip(data)
			return nil
		})
	})
	if err != nil {
		return nil, fmt.Errorf("not a hookferry.v1.Delivery: %w", err)
	}
	if d.GetAttempt() < 1 {
		return nil, errors.New("attempt: must be 1 or more")
	}
	if d.GetExtraAttempts() < 0 || d.GetExtraAttempts() >= d.GetAttempt() {
		return nil, errors.New("extra_attempts: must be 0 or more, and less than attempt")
	}
	return d, errors.Join(
		checkEvent(d.GetEventRef(), d.GetEvent()),
		checkID("id", ids.Delivery, d.GetId()),
		checkID("endpoint_id", ids.Endpoint, d.GetEndpointId()),
		checkLink("replay_of", d.GetReplayOf()),
	)
}

// unmarshalExcept is proto.Unmarshal, except that it passes the bytes of one field to take. The library always copies them.
func unmarshalExcept(encoded []byte, into proto.Message, field protowire.Number, take func([]byte) error) error {
	merge := proto.UnmarshalOptions{Merge: true}
	for rest := encoded; ; {
		number, kind, size := protowire.ConsumeField(rest)
		if size < 0 {
			return merge.Unmarshal(encoded, into) // The field is absent, or the library will name the error.
		}
		if number == field && kind == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(rest)
			value, _ := protowire.ConsumeBytes(rest[tagSize:])
			return cmp.Or(merge.Unmarshal(encoded[:len(encoded)-len(rest)], into), take(value), merge.Unmarshal(rest[size:], into))
		}
		rest = rest[size:]
	}
}

// DecodeLogEntry reads a record of the log topic. It masks the URLs that earlier releases wrote there.
func DecodeLogEntry(value []byte) (*hookferryv1.LogEntry, error) {
	entry := &hookferryv1.LogEntry{}
	if err := proto.Unmarshal(value, entry); err != nil {
		return nil, fmt.Errorf("not a hookferry.v1.LogEntry: %w", err)
	}
	for _, state := range entry.GetDeliveries() {
		credentials.ShortenAttempt(state.GetAttempt())
	}
	return entry, checkLogEntry(entry)
}

func checkLogEntry(entry *hookferryv1.LogEntry) error {
	for _, state := range entry.GetDeliveries() {
		if err := checkState(state); err != nil {
			return fmt.Errorf("deliveries.%w", err)
		}
	}
	return checkEvent(entry.GetEventRef(), entry.GetEvent())
}

// checkState rejects values that the database would reject, because they would stall the projector.
func checkState(state *hookferryv1.DeliveryState) error {
	if uint32(state.GetStatus()) > math.MaxInt16 || uint32(state.GetReason()) > math.MaxInt16 {
		return errors.New("status: it or the reason is out of range")
	}
	if took := state.GetAttempt().GetDurationMs(); took < 0 || took > math.MaxInt32 {
		return errors.New("attempt.duration_ms: is out of range")
	}
	return cmp.Or(
		checkID("id", ids.Delivery, state.GetId()), checkID("endpoint_id", ids.Endpoint, state.GetEndpointId()),
		checkLink("replay_of", state.GetReplayOf()), checkLink("replayed_by", state.GetReplayedBy()),
	)
}

func checkEvent(ref string, e *hookferryv1.Event) error {
	if e.GetOccurredAt() != nil && !e.GetOccurredAt().IsValid() {
		return errors.New("occurred_at: is out of range")
	}
	if eventrule.IsShared(e) {
		return errors.New("tenant: must be one tenant, because fan-out gives each its own copy of an event")
	}
	return errors.Join(checkID("event_ref", ids.Ref, ref), eventrule.CheckNames(e), eventrule.CheckSearchKeys(e.GetSearchKeys()),
		eventrule.CheckOrderingKey(e.GetOrderingKey()))
}

func checkLink(field, id string) error {
	if id == "" {
		return nil
	}
	return checkID(field, ids.Delivery, id)
}

func checkID(field string, kind ids.Kind, id string) error {
	if !kind.Valid(id) {
		return fmt.Errorf("%s: is not a Hookferry id", field)
	}
	return nil
}
