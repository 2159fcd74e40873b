package message

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

const (
	// BatchSizeHeader follows a profile's header prefix. Only a batch has it.
	BatchSizeHeader = "-Batch-Size"
	// batchType is what a batch has in place of an event's type.
	batchType = "hookferry.batch"
)

// batch is a body that is an array of events.
type batch struct {
	id       string
	elements []element
}

// SignBatch makes one message of an endpoint's deliveries, in their order. It is signed like a delivery whose event id and delivery id
// are the batch's id, so a receiver verifies it with the code that it has, whatever the scheme covers.
func (s *Signer) SignBatch(requests []outbound.Request, now time.Time) (Message, error) {
	if len(requests) == 0 {
		return Message{}, errors.New("a batch needs a delivery")
	}
	array, elements := newArray(requests)
	id, first := s.batchID(array), requests[0]
	whole := &hookferryv1.Delivery{
		Id: id, EndpointId: first.Delivery.GetEndpointId(),
		Event: &hookferryv1.Event{Id: id, Type: batchType, Tenant: first.Delivery.GetEvent().GetTenant()},
	}
	for _, r := range requests {
		whole.Attempt = max(whole.Attempt, r.Delivery.GetAttempt())
	}
	return s.sign(outbound.Request{Delivery: whole, Profile: first.Profile, Test: first.Test}, body{whole: array}, &batch{id, elements}, now)
}

// batchID follows from the body, so a receiver that ignores a known id ignores only an exact repeat. It is keyed because the log keeps it
// after a payload is removed, and it must not confirm a guess at that payload.
func (s *Signer) batchID(array []byte) string {
	mac := hmac.New(sha256.New, []byte("batch id "+s.keys.plain[0]))
	mac.Write(array)
	return "bat_" + hex.EncodeToString(mac.Sum(nil)[:16])
}

// RecordElement returns a batch as the log keeps it for one delivery. It shares the URL and the headers with a result of Record.
func (m *Message) RecordElement(index int, shared *hookferryv1.AttemptRequest) *hookferryv1.AttemptRequest {
	e := m.batch.elements[index]
	request := &hookferryv1.AttemptRequest{
		Url: shared.GetUrl(), UrlFingerprint: shared.GetUrlFingerprint(), Headers: shared.GetHeaders(),
		Batch: &hookferryv1.AttemptBatch{Id: m.batch.id, Size: int32(len(m.batch.elements)), Index: int32(index), PayloadVersion: e.version},
	}
	e.recordIn(request)
	return request
}
