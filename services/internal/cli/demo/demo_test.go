package demo

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheCatalogueHasAnExampleOfEachType(t *testing.T) {
	catalog, err := Catalog()
	require.NoError(t, err)
	for _, name := range []string{"order.created", "order.paid", "order.shipped"} {
		require.Contains(t, string(catalog.Find(tenant, name).Example), `"total":19.50`)
	}
}
