package message

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
)

// UserAgent is the one name that WireName respells.
const UserAgent = "User-Agent"

// Header is one header of a message, or of a response.
type Header struct {
	Name, Value string
	// Secret masks the value in the log.
	Secret bool
	// Forwarded says that it came with the event, from its source.
	Forwarded bool
}

// Headers has each name at most once, in any case.
type Headers []Header

// Has ignores the name's case.
func (hs Headers) Has(name string) bool { return hs.index(name) >= 0 }

// Set adds h, in place of a header of the same name if there is one.
func (hs *Headers) Set(h Header) {
	if i := hs.index(h.Name); i >= 0 {
		(*hs)[i] = h
		return
	}
	*hs = append(*hs, h)
}

func (hs Headers) index(name string) int {
	return slices.IndexFunc(hs, func(h Header) bool { return len(h.Name) == len(name) && strings.EqualFold(h.Name, name) })
}

// Record returns the headers as the log keeps them.
func (hs Headers) Record() []*hookferryv1.Header {
	// One allocation holds them all.
	block := make([]hookferryv1.Header, len(hs))
	records := make([]*hookferryv1.Header, len(hs))
	for i, h := range hs {
		block[i].Name, block[i].Value = h.Name, h.Value
		if h.Secret {
			block[i].Value = credentials.Mask
		}
		records[i] = &block[i]
	}
	return records
}

// WireName keeps a header's name as it was typed, because a receiver may be case-sensitive.
func WireName(name string) string {
	if strings.EqualFold(name, UserAgent) {
		return UserAgent // Or net/http would add its own.
	}
	return name
}

// headerNames are the names that start with a profile's header prefix.
type headerNames struct {
	eventID, eventType, eventVersion, deliveryID, deliveryAttempt, deliveryTest, batchSize, signature string
}

// namesByPrefix caches the headerNames of each prefix in the operator's profiles.
var namesByPrefix sync.Map

func namesFor(prefix string) *headerNames {
	cached, _ := namesByPrefix.Load(prefix)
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
		batchSize:       canonical + BatchSizeHeader,
		signature:       canonical + "-Signature",
	}
	namesByPrefix.Store(prefix, names)
	return names
}
