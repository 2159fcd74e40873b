package control

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

const (
	idempotencyField  = "Idempotency-Key"
	maxIdempotencyKey = 255
)

// receipt identifies a request that has an Idempotency-Key. Both parts are hashes, so Redis holds nothing that an erasure would have to
// find.
type receipt struct {
	// name hashes the key, the caller and the tenants, so that no caller can suppress another's event.
	name string
	// fingerprint hashes the parsed events rather than the body, because part of a CloudEvent is in the headers.
	fingerprint string
}

// receiptFor returns nil for a request without a key.
func receiptFor(p Publication, events []*hookferryv1.Event) (*receipt, error) {
	if p.IdempotencyKey == "" {
		return nil, nil
	}
	if len(p.IdempotencyKey) > maxIdempotencyKey {
		return nil, invalidf(idempotencyField, "has %d bytes; the limit is %d", len(p.IdempotencyKey), maxIdempotencyKey)
	}
	content, tenants := sha256.New(), map[string]bool{}
	for i, e := range events {
		if e != nil {
			// A list is a set, whose order a producer may not keep from one try to the next.
			list := strings.Join(slices.Sorted(slices.Values(e.GetTenants())), ",")
			tenants[cmp.Or(e.GetTenant(), list)] = true
			at := e.GetOccurredAt()
			fmt.Fprintf(content, "%d %q %q %q %d %d %d:", i, e.GetTenant(), e.GetType(), e.GetId(), at.GetSeconds(), at.GetNanos(), len(e.GetData()))
			content.Write(e.GetData())
			// Without the fields below, the hash must stay what an older release makes.
			if keys := e.GetSearchKeys(); len(keys) > 0 {
				fmt.Fprintf(content, "%q", keys)
			}
			if list != "" || e.GetPayloadVersion() != "" {
				fmt.Fprintf(content, " %q %q;", list, e.GetPayloadVersion())
			}
		}
	}
	name := sha256.New()
	fmt.Fprintf(name, "%q %q %q", p.Caller, p.IdempotencyKey, slices.Sorted(maps.Keys(tenants)))
	return &receipt{name: digest(name), fingerprint: digest(content)}, nil
}

func digest(h hash.Hash) string { return base64.RawURLEncoding.EncodeToString(h.Sum(nil)[:18]) }

// produceOnce skips a request that has a receipt in Redis, and stores the receipt only after Kafka's acknowledgement. Reserving the key
// first would also stop concurrent repeats, but a crash would then lose the event.
func (ev *Events) produceOnce(ctx context.Context, r *receipt, records []*kgo.Record) error {
	earlier, redisErr := ev.redis.Receipt(ctx, r.name)
	switch earlier {
	case r.fingerprint:
		return nil
	case "":
	default:
		return invalidf(idempotencyField, "was used in the last 24 hours with another body; use a new key for a new event")
	}
	if err := produce(ctx, ev.kafka, records...); err != nil {
		return err
	}
	if redisErr == nil {
		// Not cancelled with the request, because a caller that has disconnected is the most likely to retry.
		redisErr = ev.redis.KeepReceipt(context.WithoutCancel(ctx), r.name, r.fingerprint)
	}
	if redisErr != nil {
		ev.log.Warn("cannot reach Redis; a repeat of this Idempotency-Key will be published again, under the same id", "error", redisErr)
	}
	return nil
}
