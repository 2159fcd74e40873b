package filter_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
)

func TestAFilterGivesTrueOrFalse(t *testing.T) {
	e := expr.NewEvent(&hookferryv1.Event{Type: "order.paid", Data: []byte(`{"total": 1999}`)})
	for expression, want := range map[string]bool{`data.total > 1000`: true, `type == "refund"`: false} {
		require.NoError(t, filter.Check(expression))
		matches, err := filter.Matches(expression, e)
		require.NoError(t, err)
		require.Equal(t, want, matches)
	}
	require.ErrorContains(t, filter.Check(`type + "x"`), "must be true or false, but is a text")
	_, err := filter.Matches(`data.total`, e)
	require.ErrorContains(t, err, "must be true or false, but is a whole number")
}
