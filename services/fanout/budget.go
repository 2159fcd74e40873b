package fanout

import (
	"maps"
	"sync"
	"time"
)

const (
	// A burst is the most work that a tenant can put ahead of the others: about a tenth of a second of one core, for each
	// budget.
	sendingBurst, sendingPerSecond     = 500, 500
	filteringBurst, filteringPerSecond = 300_000, 1_000_000
	// othersShare is how much a tenant earns of what the others spend. With it, nine or more
	// equal tenants never run out, however fast they publish.
	othersShare = 1.0 / 8
	// sweepInterval is how often full buckets are dropped from memory.
	sweepInterval = time.Minute
)

// sendingCost is the work of a delivery, where a small one is 1.
func sendingCost(dataBytes int) float64 { return 1 + float64(dataBytes)/(16<<10) }

// budgets is a token bucket for each tenant. It is safe for concurrent use.
type budgets struct {
	burst, perSecond float64

	mu sync.Mutex
	// spent is the total of all tenants.
	spent float64
	// byTenant may leave out a bucket that is full.
	byTenant map[string]bucket
	sweptAt  time.Time
}

// bucket is a tenant's balance at the time at. spent is budgets.spent at that time.
type bucket struct {
	balance float64
	at      time.Time
	spent   float64
}

func newBudgets(burst, perSecond float64) *budgets {
	return &budgets{burst: burst, perSecond: perSecond, byTenant: map[string]bucket{}}
}

func (b *budgets) balance(tenant string) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.balanceAt(tenant, time.Now())
}

// total is what all tenants have ever spent.
func (b *budgets) total() float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent
}

func (b *budgets) balanceAt(tenant string, now time.Time) float64 {
	last, has := b.byTenant[tenant]
	if !has {
		return b.burst
	}
	return min(last.balance+now.Sub(last.at).Seconds()*b.perSecond+(b.spent-last.spent)*othersShare, b.burst)
}

// spend may take the balance below zero.
func (b *budgets) spend(tenant string, amount float64) {
	if amount == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	balance := b.balanceAt(tenant, now) - amount
	b.spent += amount
	b.byTenant[tenant] = bucket{balance, now, b.spent}
	if now.Sub(b.sweptAt) > sweepInterval {
		maps.DeleteFunc(b.byTenant, func(tenant string, _ bucket) bool { return b.balanceAt(tenant, now) == b.burst })
		b.sweptAt = now
	}
}

// refund returns the cost of work that no longer delays other tenants.
func (b *budgets) refund(tenant string, amount float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if last, has := b.byTenant[tenant]; has {
		last.balance += amount
		b.byTenant[tenant] = last
	}
}
