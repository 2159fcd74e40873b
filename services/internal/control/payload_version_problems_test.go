package control

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/domain/version"
)

func TestAMoveReportsWhatWouldStopWorking(t *testing.T) {
	paid := TypeChange{Type: "order.paid", Before: []byte(`{"total": 19, "tax": 2}`), After: []byte(`{"amount": 19, "tax": 200}`)}
	paid.Fields = version.Compare(paid.Before, paid.After)
	const gone, fails, none = "it reads data.total, which would be gone", "line 1, column", "^$"
	for _, c := range []struct {
		saved                            expressions
		newFilter, inFilter, inTransform string
	}{
		{expressions{`data.tax > 1`, ``}, `data.amount.value > 1`, fails, none},
		{expressions{`data.tax < 100`, ``}, ``, "lets the example through now", none},
		{expressions{`has(data.total) && data.total > 1000`, ``}, ``, gone, none},
		{expressions{`data.tax > 100`, ``}, ``, "holds the example back now", none},
		{expressions{`data.tax > 100`, ``}, `data.tax > 1`, none, none},
		{expressions{``, `[data.?total.orValue(0)]`}, ``, none, gone},
		{expressions{`data.total > 1000`, `[data.total]`}, `data.amount > 1000`, none, gone},
		{expressions{``, `[1 / (data.tax - 200)]`}, ``, none, fails},
		{expressions{`type == "user.added"`, `[data.name]`}, ``, none, none},
	} {
		check := moveCheck{saved: c.saved, moved: expressions{cmp.Or(c.newFilter, c.saved.filter), c.saved.transform}}
		inFilter, inTransform := check.problemsWith(paid)
		assert.Regexp(t, c.inFilter, inFilter, c)
		assert.Regexp(t, c.inTransform, inTransform, c)
	}
}
