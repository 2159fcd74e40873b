package control

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// shownLog is the delivery log as ctx's principal may see it. It must wrap every method that returns attempts.
// Those may have whole URLs, so they must not be written back.
type shownLog struct {
	deliverylog.Log
	endpoints *Endpoints
}

func (l shownLog) Get(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	d, err := l.Log.Get(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	return d, l.endpoints.showURLs(ctx, d)
}

func (l shownLog) Latest(ctx context.Context, d *deliverylog.Delivery) (*deliverylog.Delivery, error) {
	latest, err := l.Log.Latest(ctx, d)
	if err != nil {
		return nil, err
	}
	return latest, l.endpoints.showURLs(ctx, latest)
}

func (l shownLog) GetMany(ctx context.Context, deliveryIDs []string) ([]*deliverylog.Delivery, error) {
	deliveries, err := l.Log.GetMany(ctx, deliveryIDs)
	if err != nil {
		return nil, err
	}
	return deliveries, l.endpoints.showURLs(ctx, deliveries...)
}

func (l shownLog) List(ctx context.Context, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	list, err := l.Log.List(ctx, filter, page)
	if err != nil {
		return storage.List[*deliverylog.Delivery]{}, err
	}
	return list, l.endpoints.showURLs(ctx, list.Items...)
}

func (l shownLog) Find(ctx context.Context, term string, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	list, err := l.Log.Find(ctx, term, filter, page)
	if err != nil {
		return storage.List[*deliverylog.Delivery]{}, err
	}
	return list, l.endpoints.showURLs(ctx, list.Items...)
}

func (l shownLog) Grep(ctx context.Context, text deliverylog.Text, filter deliverylog.Filter, page storage.Page, stop time.Time) (deliverylog.Grepped, error) {
	grepped, err := l.Log.Grep(ctx, text, filter, page, stop)
	if err != nil {
		return deliverylog.Grepped{}, err
	}
	return grepped, l.endpoints.showURLs(ctx, grepped.Items...)
}

func (l shownLog) Events(ctx context.Context, id, tenant string, page storage.Page) (storage.List[*deliverylog.Event], error) {
	list, err := l.Log.Events(ctx, id, tenant, page)
	if err != nil {
		return storage.List[*deliverylog.Event]{}, err
	}
	return list, l.showURLsOf(ctx, list.Items)
}

func (l shownLog) AddDeliveries(ctx context.Context, events []*deliverylog.Event) error {
	if err := l.Log.AddDeliveries(ctx, events); err != nil {
		return err
	}
	return l.showURLsOf(ctx, events)
}

func (l shownLog) showURLsOf(ctx context.Context, events []*deliverylog.Event) error {
	for _, e := range events {
		if err := l.endpoints.showURLs(ctx, e.Deliveries...); err != nil {
			return err
		}
	}
	return nil
}

func (l shownLog) History(ctx context.Context, eventRef string, limit int) (*deliverylog.History, error) {
	history, err := l.Log.History(ctx, eventRef, limit)
	if err != nil {
		return nil, err
	}
	return history, l.endpoints.showURLs(ctx, history.Deliveries...)
}

// showURLs gives each attempt the URL that it used, if the principal may see that and its endpoint still knows it.
// Any other attempt is left with the origin. An attempt of an earlier release has no fingerprint, and holds its own path.
func (es *Endpoints) showURLs(ctx context.Context, deliveries ...*deliverylog.Delivery) error {
	visible, err := es.visibleCredentials(ctx, deliveries)
	for _, d := range deliveries {
		creds, isVisible := visible[d.State.GetEndpointId()]
		for _, attempt := range append([]*hookferryv1.Attempt{d.State.GetAttempt()}, d.Attempts...) {
			if !isVisible {
				credentials.ShortenAttempt(attempt)
			} else if whole, found := creds.FindURL(attempt.GetRequest().GetUrlFingerprint()); found {
				attempt.Request.Url = whole
			}
		}
	}
	return err
}

// visibleCredentials returns, by endpoint, the credentials behind the deliveries' attempts that the principal may see.
func (es *Endpoints) visibleCredentials(ctx context.Context, deliveries []*deliverylog.Delivery) (map[string]credentials.Credentials, error) {
	if !seesCredentials(ctx) {
		return nil, nil
	}
	tenants := map[string]string{}
	for _, d := range deliveries {
		if d.State.GetAttempt() != nil || len(d.Attempts) > 0 {
			tenants[d.State.GetEndpointId()] = d.Event.GetTenant()
		}
	}
	stored, err := es.store.GetMany(ctx, slices.Collect(maps.Keys(tenants)))
	visible := make(map[string]credentials.Credentials, len(stored))
	for _, e := range stored {
		// An endpoint that cannot be decrypted must not hide its deliveries.
		if creds, err := es.vault.Open(e.ID, e.Credentials); err == nil && e.Tenant == tenants[e.ID] {
			visible[e.ID] = creds
		}
	}
	return visible, err
}
