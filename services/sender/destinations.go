package sender

import (
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

type openedDestination struct {
	from *endpoint.Endpoint
	outbound.Destination
}

// destination decrypts and parses an endpoint's destination once for each revision.
func (v *endpointView) destination(e *endpoint.Endpoint) (outbound.Destination, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if opened := v.destinations[e.ID]; opened.from == e {
		return opened.Destination, nil
	}
	plain, err := v.Vault.Open(e.ID, e.Credentials)
	if err != nil {
		return nil, err
	}
	destination, err := v.Outbound.Open(plain)
	if err == nil {
		v.destinations[e.ID] = openedDestination{e, destination}
	}
	return destination, err
}

// closeDestinations frees the endpoints' prepared destinations. The next attempt opens one again.
func (v *endpointView) closeDestinations(endpointIDs []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, id := range endpointIDs {
		delete(v.destinations, id)
	}
}
