package outbound_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

func TestAnHTTPEndpointCanStillTakeBatches(t *testing.T) {
	connectors := outbound.Connectors{HTTP: webhook.NewClient(webhook.Config{})}
	to, err := connectors.Open(credentials.Credentials{URL: "https://shop.test", Secret: "secret"})
	require.NoError(t, err)
	require.Implements(t, (*outbound.Batcher)(nil), to)

	_, err = connectors.Open(credentials.Credentials{PullToken: "token", Secret: "secret"})
	require.ErrorContains(t, err, "no URL, queue or topic")
}
