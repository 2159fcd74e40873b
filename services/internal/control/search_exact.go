package control

import (
	"context"
	"errors"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// ExactKind says what an ExactMatch is.
type ExactKind int

// The things that have a page of their own.
const (
	ExactEvent ExactKind = iota
	ExactDelivery
	ExactEndpoint
	ExactDeadLetter
	ExactRepair
)

// ExactMatch is the one thing that an id names. An event's ID is its ref. Only a delivery and an endpoint have a Tenant.
type ExactMatch struct {
	Kind       ExactKind
	Tenant, ID string
}

// exactMatch returns nil if the text is none of Hookferry's ids, or names nothing. Such an id is unique, so no filter applies.
func (s *Search) exactMatch(ctx context.Context, id string) (match *ExactMatch, logDown bool, err error) {
	switch {
	case len(ids.Endpoint.PrefixesInAnyCase(id)) > 0:
		match, err = s.exactEndpoint(ctx, id)
	case ids.Repair.Valid(id):
		_, err = s.repairs.store.Get(ctx, id)
		match, err = ifFound(ExactMatch{Kind: ExactRepair, ID: id}, err)
	case ids.Ref.Valid(id):
		_, err = s.deadLetters.store.Get(ctx, id)
		match, err = ifFound(ExactMatch{Kind: ExactDeadLetter, ID: id}, err)
	case len(ids.Delivery.PrefixesInAnyCase(id)) > 0:
		logDown, err = s.readLog(ctx, "", func(ctx context.Context) (err error) {
			match, err = s.exactDelivery(ctx, id)
			return err
		})
	}
	return match, logDown, err
}

// ifFound takes the error of a lookup.
func ifFound(match ExactMatch, err error) (*ExactMatch, error) {
	if errors.Is(err, storage.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &match, nil
}

func (s *Search) exactEndpoint(ctx context.Context, typed string) (*ExactMatch, error) {
	switch e, err := s.endpoints.loadInAnyCase(ctx, typed); {
	case errors.Is(err, noEndpoint):
		return nil, nil
	case err != nil || e.Tenant == notice.Tenant:
		return nil, err
	default:
		return &ExactMatch{Kind: ExactEndpoint, Tenant: e.Tenant, ID: e.ID}, nil
	}
}

func (s *Search) exactDelivery(ctx context.Context, typed string) (*ExactMatch, error) {
	spellings, err := s.deliveries.deliveryLog.Spellings(ctx, ids.Delivery, typed)
	if err != nil {
		return nil, err
	}
	found, err := s.deliveries.deliveryLog.GetMany(ctx, spellings)
	if err != nil || len(found) != 1 {
		return nil, err
	}
	d, tenant := found[0], found[0].Event.GetTenant()
	switch erased, err := s.erasures.Erased(ctx); {
	case err != nil || erased.Covers(tenant, d.EventRef):
		return nil, err
	case tenant == notice.Tenant:
		// A notice's delivery is not below any tenant.
		return &ExactMatch{Kind: ExactEvent, ID: d.EventRef}, nil
	}
	return &ExactMatch{Kind: ExactDelivery, Tenant: tenant, ID: d.State.GetId()}, nil
}
