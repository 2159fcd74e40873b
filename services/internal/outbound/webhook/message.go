package webhook

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/headerrule"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// maxOwnHeaders is how many headers newMessage sets besides the endpoint's.
const maxOwnHeaders = 12

const (
	accept    = "Accept"
	userAgent = "User-Agent"
)

// message is the signed request of one attempt.
type message struct {
	headers []header
	body    body
}

type header struct {
	name, value string
	secret      bool
}

func (d *destination) newMessage(r outbound.Request, now time.Time) (message, error) {
	m := message{headers: make([]header, 0, maxOwnHeaders+len(d.headers)), body: newBody(r)}
	names := d.client.headerNames(r.Profile.HeaderPrefix)
	m.add("Content-Type", "application/json")
	m.add(names.eventID, r.Delivery.GetEvent().GetId())
	m.add(names.eventType, r.Delivery.GetEvent().GetType())
	if version := r.Event().GetPayloadVersion(); version != "" {
		m.add(names.eventVersion, version)
	}
	m.add(names.deliveryID, r.Delivery.GetId())
	m.add(names.deliveryAttempt, strconv.Itoa(int(r.Delivery.GetAttempt())))
	if r.Test {
		m.add(names.deliveryTest, "true")
	}
	if err := m.sign(d, r, names, now); err != nil {
		return message{}, fmt.Errorf("sign the request: %w", err)
	}
	// The profile's headers win. It may have gained one of these names since the endpoint's headers were validated.
	own := m.headers
	for _, custom := range d.headers {
		if !hasHeader(own, custom.name) {
			m.headers = append(m.headers, custom)
		}
	}
	m.forward(r.Delivery.GetEvent().GetForwardedHeaders(), r.Profile.HeaderPrefix)
	if !hasHeader(m.headers, userAgent) {
		m.add(userAgent, cmp.Or(r.Profile.UserAgent, d.client.config.UserAgent))
	}
	// Some firewalls take a request without it for a bot's.
	if !hasHeader(m.headers, accept) {
		m.add(accept, "*/*")
	}
	return m, nil
}

// forward adds a source's headers. They give way to ours and to the endpoint's, so an event cannot replace a partner's credentials.
func (m *message) forward(headers map[string]string, prefix string) {
	if len(headers) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !hasHeader(m.headers, name) && !headerrule.Reserved(name, prefix) {
			m.add(wireName(name), headers[name])
		}
	}
}

func (m *message) add(name, value string) {
	m.headers = append(m.headers, header{name: name, value: value})
}

// record returns the message as the log keeps it.
func (m *message) record(url string, fingerprint []byte) *hookferryv1.AttemptRequest {
	request := &hookferryv1.AttemptRequest{
		Url:            url,
		UrlFingerprint: fingerprint,
		Headers:        recordHeaders(m.headers),
		BodyPrefix:     m.body.prefix,
		BodySuffix:     m.body.suffix,
	}
	if m.body.shaped {
		request.Body = m.body.whole
	}
	return request
}

func recordHeaders(headers []header) []*hookferryv1.Header {
	// One allocation holds them all.
	block := make([]hookferryv1.Header, len(headers))
	records := make([]*hookferryv1.Header, len(headers))
	for i, h := range headers {
		block[i].Name, block[i].Value = h.name, h.value
		if h.secret {
			block[i].Value = credentials.Mask
		}
		records[i] = &block[i]
	}
	return records
}

func hasHeader(headers []header, name string) bool {
	return slices.ContainsFunc(headers, func(h header) bool { return len(h.name) == len(name) && strings.EqualFold(h.name, name) })
}

// headerNames are the names that start with a profile's header prefix.
type headerNames struct {
	eventID, eventType, eventVersion, deliveryID, deliveryAttempt, deliveryTest, signature string
}

func (c *Client) headerNames(prefix string) *headerNames {
	cached, _ := c.namesByPrefix.Load(prefix)
	if names, ok := cached.(*headerNames); ok {
		return names
	}
	canonical := http.CanonicalHeaderKey(prefix)
	names := &headerNames{
		eventID:         canonical + "-Event-Id",
		eventType:       canonical + "-Event-Type",
		eventVersion:    canonical + payload.VersionHeader,
		deliveryID:      canonical + "-Delivery-Id",
		deliveryAttempt: canonical + "-Delivery-Attempt",
		deliveryTest:    canonical + "-Delivery-Test",
		signature:       canonical + "-Signature",
	}
	c.namesByPrefix.Store(prefix, names)
	return names
}
