package reseal

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

func TestADamagedEndpointDoesNotStopTheOthersBeingResealed(t *testing.T) {
	oldKey, newKey := strings.Repeat("o", 32), strings.Repeat("n", 32)
	before, err := vault.New(oldKey)
	require.NoError(t, err)
	after, err := vault.New(newKey, oldKey)
	require.NoError(t, err)
	kept := credentials.Credentials{
		Secret: "kept", PullToken: "token", OAuth2: &credentials.OAuth2{ClientSecret: "secret"}, TLS: &credentials.TLS{ClientKey: "key"},
		SQS: &credentials.SQS{SecretAccessKey: "key"}, Kafka: &credentials.Kafka{Password: "password"},
	}
	for name, open := range storetest.Dialects {
		t.Run(name, func(t *testing.T) {
			c := Config{Endpoints: open(t).Endpoints, Vault: after}
			create := func(sequence int64, damaged bool) string {
				e := &endpoint.Endpoint{ID: ids.Endpoint.Derive(time.Unix(1.7e9, 0), sequence), Tenant: "acme", Kind: endpoint.Pull, Ordered: true, Partition: 3}
				e.Credentials, err = before.Seal(e.ID, kept)
				require.NoError(t, err)
				if damaged {
					e.Credentials.Box[0] ^= 1
				}
				require.NoError(t, storetest.AddEndpoint(t.Context(), c.Endpoints, e))
				return e.ID
			}
			damaged, sound := create(1, true), create(2, false)

			count, err := c.resealAll(t.Context())
			require.ErrorContains(t, err, damaged)
			assert.Equal(t, 1, count)
			moved, err := c.Endpoints.Get(t.Context(), "acme", sound)
			require.NoError(t, err)
			assert.Equal(t, after.KeyID(), moved.Credentials.KeyID)
			opened, err := after.Open(sound, moved.Credentials)
			require.NoError(t, err)
			assert.Equal(t, kept, opened)
			assert.True(t, moved.Kind == endpoint.Pull && moved.Ordered && moved.Partition == 3)
		})
	}
}
