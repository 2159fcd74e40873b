package web

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// DeliverySearch is what the search box holds, and how far it got. Its page has no live updates, which would read the payloads over and over.
type DeliverySearch struct {
	Query string
	// BackTo is set if it stopped early. Older payloads have not been read.
	BackTo time.Time
	hits   []control.Hit
}

// findDeliveries is a plain list if the search box is empty.
func (v Viewer) findDeliveries(ctx context.Context, s *DeliverySearch, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	if s.Query == "" {
		return v.Control.Deliveries.List(ctx, filter, page)
	}
	found, err := v.Control.Deliveries.Search(ctx, s.Query, filter, page)
	s.BackTo, s.hits = found.BackTo, found.Items
	list := storage.List[*deliverylog.Delivery]{Next: found.Next}
	for _, hit := range found.Items {
		list.Items = append(list.Items, hit.Delivery)
	}
	return list, err
}

// explain tells the rows of findDeliveries' list why they matched.
func (s DeliverySearch) explain(rows []DeliveryRow) {
	for i, hit := range s.hits {
		rows[i].Hit = hit
	}
}

// FoundByIndex reports whether any row matched by an id or a search key.
func (s DeliverySearch) FoundByIndex() bool {
	return len(s.hits) > 0 && s.hits[0].By != control.MatchPayload
}

var matchTexts = map[control.Match]string{
	control.MatchID:        "Matches the delivery id",
	control.MatchEventID:   "Matches the event id",
	control.MatchSearchKey: "Matches the search key",
	control.MatchEndpoint:  "Matches the endpoint's id",
	control.MatchPayload:   "Matches text in the payload",
}

// Why says what a search matched.
func (d DeliveryRow) Why() string { return matchTexts[d.Hit.By] }
