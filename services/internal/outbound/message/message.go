// Package message makes the signed headers and body of an attempt. They are the same for every kind of destination.
package message

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/headerrule"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// usualHeaders is how many headers a message usually has room for, besides the endpoint's.
const usualHeaders = 12

// Signer makes one endpoint's messages. It is safe for concurrent use.
type Signer struct {
	keys keyring
	// Only an HTTP endpoint has these.
	url     *url.URL
	headers Headers
}

// NewSigner fails if the endpoint has no secret.
func NewSigner(endpoint credentials.Credentials) (*Signer, error) {
	if endpoint.Secret == "" {
		return nil, errors.New("the endpoint has no secret to sign with")
	}
	return &Signer{keys: newKeyring(endpoint)}, nil
}

// ForHTTP returns a signer that adds the endpoint's own headers, and has the URL that a custom signature may cover.
func (s *Signer) ForHTTP(u *url.URL, headers Headers) *Signer {
	return &Signer{keys: s.keys, url: u, headers: headers}
}

// Message is the signed request of one attempt.
type Message struct {
	// Headers has Content-Type, the ids and the signatures, then the endpoint's headers, and then the forwarded ones.
	Headers Headers
	body    body
	// batch is nil unless the body is an array of events.
	batch *batch
}

// Sign makes the message for an attempt that starts at now.
func (s *Signer) Sign(r outbound.Request, now time.Time) (Message, error) {
	if r.Batched {
		return s.SignBatch([]outbound.Request{r}, now)
	}
	return s.sign(r, newBody(r), nil, now)
}

func (s *Signer) sign(r outbound.Request, content body, of *batch, now time.Time) (Message, error) {
	m := Message{Headers: make(Headers, 0, usualHeaders+len(s.headers)), body: content, batch: of}
	names := namesFor(r.Profile.HeaderPrefix)
	m.Add("Content-Type", "application/json")
	m.Add(names.eventID, r.Delivery.GetEvent().GetId())
	m.Add(names.eventType, r.Delivery.GetEvent().GetType())
	if version := r.Event().GetPayloadVersion(); version != "" {
		m.Add(names.eventVersion, version)
	}
	m.Add(names.deliveryID, r.Delivery.GetId())
	m.Add(names.deliveryAttempt, strconv.Itoa(int(r.Delivery.GetAttempt())))
	if of != nil {
		m.Add(names.batchSize, strconv.Itoa(len(of.elements)))
	}
	if r.Test {
		m.Add(names.deliveryTest, "true")
	}
	if err := s.addSignatures(&m, r, names, now); err != nil {
		return Message{}, fmt.Errorf("sign the request: %w", err)
	}
	// The profile's headers win. It may have gained one of these names since the endpoint's headers were validated.
	own := m.Headers
	for _, custom := range s.headers {
		if !own.Has(custom.Name) {
			m.Headers = append(m.Headers, custom)
		}
	}
	m.forward(r.Delivery.GetEvent().GetForwardedHeaders(), r.Profile.HeaderPrefix)
	return m, nil
}

// forward adds a source's headers. They give way to ours and to the endpoint's, so an event cannot replace a partner's credentials.
func (m *Message) forward(headers map[string]string, prefix string) {
	if len(headers) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !m.Headers.Has(name) && !headerrule.Reserved(name, prefix) {
			m.Headers = append(m.Headers, Header{Name: WireName(name), Value: headers[name], Forwarded: true})
		}
	}
}

// Add appends a header that the log may show.
func (m *Message) Add(name, value string) {
	m.Headers = append(m.Headers, Header{Name: name, Value: value})
}

// Body returns the signed bytes, which must not be changed.
func (m *Message) Body() []byte { return m.body.whole }

// Record returns the message as the log keeps it. url says where it went, and must have no secret.
// Of a batch it returns the first delivery's.
func (m *Message) Record(url string, fingerprint []byte) *hookferryv1.AttemptRequest {
	request := &hookferryv1.AttemptRequest{Url: url, UrlFingerprint: fingerprint, Headers: m.Headers.Record()}
	if m.batch != nil {
		return m.RecordElement(0, request)
	}
	m.body.recordIn(request)
	return request
}
