package fanout

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestATenantGetsItsBurstItsRateAndAShareOfTheOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			const burst, perSecond = 100, 10
			b, began := newBudgets(burst, perSecond), time.Now()
			var spent [2]float64
			for range rapid.IntRange(1, 200).Draw(t, "events") {
				time.Sleep(rapid.SampledFrom([]time.Duration{0, 0, 0, time.Second, 2 * sweepInterval}).Draw(t, "pause"))
				tenant, cost := rapid.IntRange(0, 1).Draw(t, "tenant"), float64(rapid.IntRange(1, burst).Draw(t, "cost"))
				balance := b.balance(strconv.Itoa(tenant))
				require.LessOrEqual(t, balance, float64(burst))
				if balance >= cost {
					b.spend(strconv.Itoa(tenant), cost)
					spent[tenant] += cost
					require.InDelta(t, balance-cost, b.balance(strconv.Itoa(tenant)), 1e-6)
				}
				require.LessOrEqual(t, spent[tenant], burst+time.Since(began).Seconds()*perSecond+spent[1-tenant]*othersShare+1e-6)
			}
		})
	})
}

func TestABudgetThatIsFullAgainIsForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBudgets(100, 1)
		b.spend("rested", 10)
		b.spend("in debt", 1000)
		time.Sleep(2 * sweepInterval)
		b.spend("new", 1)
		require.NotContains(t, b.byTenant, "rested")
		require.Negative(t, b.balance("in debt"))
	})
}
