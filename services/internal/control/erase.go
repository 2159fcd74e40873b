package control

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/event"
)

// EraseTenant deletes the tenant's endpoints and ways in at once. The projector then removes its log.
func (c *Control) EraseTenant(ctx context.Context, tenant string) error {
	if err := event.CheckTenant(tenant); err != nil {
		return err
	}
	endpointIDs, err := c.Store.Erasures.Erase(ctx, tenant, time.Now(), act(ctx, "tenant.erase", tenant, tenant))
	if err == nil {
		c.forget(ctx, endpointIDs...)
	}
	return err
}
