package control

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

const (
	idempotencyField  = "Idempotency-Key"
	maxIdempotencyKey = 255
)

// receipt stands for a request that has an Idempotency-Key. Both parts are
// hashes, so Redis holds nothing that an erasure would have to find.
type receipt struct {
	// name covers the key, the caller and the tenants, so that none can suppress another's event.
	name string
	// fingerprint covers the events as they were read, because a CloudEvent is partly in the headers.
	fingerprint string
}

// receiptFor is nil without a key.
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
			tenants[e.GetTenant()] = true
			at := e.GetOccurredAt()
			fmt.Fprintf(content, "%d %q %q %q %d %d %d:", i, e.GetTenant(), e.GetType(), e.GetId(), at.GetSeconds(), at.GetNanos(), len(e.GetData()))
			content.Write(e.GetData())
		}
	}
	name := sha256.New()
	fmt.Fprintf(name, "%q %q %q", p.Caller, p.IdempotencyKey, slices.Sorted(maps.Keys(tenants)))
	return &receipt{name: digest(name), fingerprint: digest(content)}, nil
}

func digest(h hash.Hash) string { return base64.RawURLEncoding.EncodeToString(h.Sum(nil)[:18]) }

// writeOnce keeps the receipt only after Kafka's acknowledgement. To reserve
// the key first would stop races too, but would lose the event in a crash.
func (c *Events) writeOnce(ctx context.Context, r *receipt, records []*kgo.Record) error {
	earlier, redisErr := c.redis.Receipt(ctx, r.name)
	switch earlier {
	case r.fingerprint:
		return nil
	case "":
	default:
		return invalidf(idempotencyField, "was used in the last 24 hours with another body; use a new key for a new event")
	}
	if err := produce(ctx, c.kafka, records...); err != nil {
		return err
	}
	if redisErr == nil {
		// A caller that has hung up is the one most likely to come again.
		redisErr = c.redis.KeepReceipt(context.WithoutCancel(ctx), r.name, r.fingerprint)
	}
	if redisErr != nil {
		c.log.Warn("cannot reach Redis; a repeat of this Idempotency-Key will be published again, under the same id", "error", redisErr)
	}
	return nil
}
