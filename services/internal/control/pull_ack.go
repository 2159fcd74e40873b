package control

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// receiptOf needs no secret, and so outlives every rotation: a receipt works only on a row of the token's own endpoint that has been
// handed out. The checksum turns a receipt that was sent to the wrong endpoint into an error, not into silence.
func receiptOf(endpointID, deliveryID string) string {
	sum := sha256.Sum256([]byte(endpointID + deliveryID))
	return deliveryID + "." + hex.EncodeToString(sum[:4])
}

// deliveriesOf returns each receipt's delivery id once.
func deliveriesOf(endpointID string, receipts []string) ([]string, error) {
	if len(receipts) > MaxPullItems {
		return nil, invalidf("receipts", "must have at most %d items", MaxPullItems)
	}
	deliveryIDs := make([]string, len(receipts))
	for i, receipt := range receipts {
		id, _, _ := strings.Cut(receipt, ".")
		if !ids.Delivery.Valid(id) || receipt != receiptOf(endpointID, id) {
			return nil, invalidf(fmt.Sprintf("receipts[%d]", i), "is not a receipt from this endpoint; nothing was acknowledged")
		}
		deliveryIDs[i] = id
	}
	slices.Sort(deliveryIDs)
	return slices.Compact(deliveryIDs), nil
}

// Acknowledge makes the receipts' deliveries delivered, even after their lease, and returns how many of them had not ended yet.
func (p *Pulls) Acknowledge(ctx context.Context, c Consumer, receipts []string) (count int, err error) {
	e, err := p.tokens.lookUpAsOf(ctx, c, time.Now())
	if err != nil {
		return 0, err
	}
	deliveryIDs, err := deliveriesOf(e.ID, receipts)
	if err != nil {
		return 0, err
	}
	// The consumer has done the work, so it does not matter if it leaves now.
	ctx, now := context.WithoutCancel(ctx), time.Now()
	err = p.eachHandedOut(ctx, e.Endpoint, deliveryIDs, func(entries []*hookferryv1.LogEntry) error {
		records, rows := make([]*kgo.Record, len(entries)), make([]keyqueue.Row, len(entries))
		for i, entry := range entries {
			state := entry.GetDeliveries()[0]
			markAcknowledged(state, now)
			records[i], rows[i] = p.kafka.Prefix.LogRecord(entry), keyqueue.Row{DeliveryID: state.GetId(), EndpointID: e.ID}
		}
		if err := p.logAndApply(ctx, e.Endpoint, records, keyqueue.Changes{Remove: rows}); err != nil {
			return err
		}
		count += len(rows)
		pulled(acknowledgedOutcome, len(rows))
		return nil
	})
	return count, err
}
