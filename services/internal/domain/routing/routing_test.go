package routing

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func paid(data string) *hookferryv1.Event {
	return &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Data: []byte(data)}
}

func TestExplain(t *testing.T) {
	const small = `{"total": 5}`
	before, after := noon.Add(-time.Hour), noon.Add(time.Hour)
	for name, c := range map[string]struct {
		created, updated    time.Time
		types, filter, data string
		hidden              bool
		want                Explanation
	}{
		"another type":                  {before, before, "refund.*", "", small, false, Explanation{NotSubscribed, NotSubscribed, false, ""}},
		"another type since an edit":    {before, after, "refund.*", "", small, false, Explanation{NotSubscribed, NotSubscribed, true, ""}},
		"a false filter":                {before, before, "order.*", "data.total > 10", small, false, Explanation{FilteredOut, FilteredOut, false, ""}},
		"a true filter":                 {before, before, "", "data.total < 10", small, false, Explanation{Unknown, Unknown, false, ""}},
		"a filter that would be logged": {before, after, "", "data.missing", small, false, Explanation{Unknown, Unknown, true, ""}},
		"a filter without the payload":  {before, before, "", "data.total > 10", "", false, Explanation{FilterNotRun, FilterNotRun, false, ""}},
		"no filter and no payload":      {before, before, "", "", "", false, Explanation{Unknown, Unknown, false, ""}},
		"newer":                         {after, after, "", "", small, false, Explanation{CreatedLater, Unknown, false, ""}},
		"newer and hidden":              {after, after, "refund.*", "", small, true, Explanation{CreatedLater, NotSubscribed, false, ""}},
		"hidden":                        {before, before, "order.paid", "", small, true, Explanation{HiddenType, Unknown, false, ""}},
	} {
		x := NewExplainer(paid(c.data), noon, nil)
		x.Hidden, x.MaxSteps = c.hidden, 1
		e := &endpoint.Endpoint{ID: ids.Endpoint.New(c.created), UpdatedAt: c.updated, EventTypes: strings.Fields(c.types), Filter: c.filter}
		assert.Equal(t, c.want, x.Explain(e), name)
	}
}

func TestFiltersStopAtTheirBudgetAndSaySo(t *testing.T) {
	x := NewExplainer(paid(`{"total": 5}`), noon, nil)
	x.MaxSteps = 50_000
	var causes []Cause
	for i := range 1000 {
		causes = append(causes, x.Explain(&endpoint.Endpoint{ID: ids.Endpoint.New(noon), Filter: fmt.Sprintf("data.total > 1%d", i)}).Cause)
	}
	assert.Equal(t, []Cause{FilteredOut, FilterNotRun}, slices.Compact(causes))
	assert.Less(t, x.filters.Steps(), 2*x.MaxSteps)
	assert.Equal(t, NotSubscribed, x.Explain(&endpoint.Endpoint{EventTypes: []string{"other"}, Filter: "true"}).Cause)
}

func TestNearMiss(t *testing.T) {
	for pattern, isNear := range map[string]bool{
		"Order.Paid": true, "order_paid": true, "order.payed": true, "orders.paid": true, "orders.*": true, "ORDER_*": true, "*.piad": true,
		"order.placed": false, "refund.*": false, "order.cancelled": false, "*.sent": false, "invoice.paid": false,
	} {
		assert.Equal(t, isNear, newTypos("order.paid").firstIn(endpoint.Subscription{"shipment.created", pattern}) == pattern, pattern)
	}
	assert.Empty(t, newTypos("user.created").firstIn(endpoint.Subscription{"user.updated"}))
}

func TestSimilarTenants(t *testing.T) {
	for tenant, c := range map[string]struct{ similar, unlike string }{
		"acme":      {"Acme acme- A.C.M.E acne amce acm acmes acme_inc the-acme AcmeCorp", "acme acme-2 acme2 acmeville globex am"},
		"acme_inc":  {"ACME-INC acmeinc acme_in acme", "acme_ltd in"},
		"shop-1042": {"Shop_1042 shop1042 shops-1042 1042", "shop-1043 shop-1024 shop-104 shop shop-10-42"},
		"abc":       {"ABC", "abd ab"},
	} {
		names := strings.Fields(c.similar + " " + c.unlike)
		assert.Equal(t, strings.Fields(c.similar), SimilarTenants(tenant, slices.Values(names), 100), tenant)
	}
	assert.Equal(t, []string{"Acme", "acne"}, SimilarTenants("acme", slices.Values([]string{"acme_inc", "acne", "Acme"}), 2), "the closest come first")
}

func TestSimilarityIsMutualAndNeverCrossesNumbers(t *testing.T) {
	name := rapid.StringMatching(`[abA1][abAB12_-]{0,6}`)
	rapid.Check(t, func(t *rapid.T) {
		a := name.Draw(t, "a")
		for _, b := range rapid.SliceOfN(name, 50, 50).Draw(t, "others") {
			isSimilar := len(SimilarTenants(a, slices.Values([]string{b}), 1)) == 1
			require.Equal(t, isSimilar, len(SimilarTenants(b, slices.Values([]string{a}), 1)) == 1, b)
			if isSimilar {
				require.Equal(t, strings.Join(numbersIn(a), ""), strings.Join(numbersIn(b), ""), b)
			}
		}
	})
}
