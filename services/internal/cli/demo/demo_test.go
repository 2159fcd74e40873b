package demo

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
)

func TestTheCatalogueHasAnExampleOfEachType(t *testing.T) {
	catalog, err := Catalog()
	require.NoError(t, err)
	for _, name := range []string{"order.created", "order.paid", "order.shipped"} {
		require.Contains(t, string(catalog.Find(tenant, name).Example), `"total":19.50`)
	}
}

func TestTheTransformWorksOnlyInTheOlderVersion(t *testing.T) {
	file, err := config.Load("versions.yaml")
	require.NoError(t, err)
	require.Equal(t, []string{oldVersion, newVersion}, file.Versions.Names())
	var published struct {
		Type string
		Data json.RawMessage
	}
	require.NoError(t, json.Unmarshal(nthPortalEvent(1).encode(true), &published))
	event := &hookferryv1.Event{Type: published.Type, Data: published.Data, PayloadVersion: newVersion}

	shaped, err := payload.Shape(file.Versions, &endpoint.Endpoint{PayloadVersion: oldVersion, Transform: oldTransform}, event)
	require.NoError(t, err)
	require.Contains(t, string(shaped.Body), `"paid":19.50`)
	require.Contains(t, string(nthPortalEvent(1).encode(false)), string(shaped.Event.GetData()))
	_, err = payload.Shape(file.Versions, &endpoint.Endpoint{PayloadVersion: newVersion, Transform: oldTransform}, event)
	require.ErrorContains(t, err, "total")
}

func TestNoOtherOrderHasALostOrdersNumber(t *testing.T) {
	for n := range totalEvents {
		order := nthPortalEvent(n).order
		require.False(t, firstLostOrder <= order && order <= deadOrder.order, order)
	}
}
