package e2e_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage"
)

func TestAnErasedTenantStaysErased(t *testing.T) {
	t.Parallel()
	s := start(t, "--partitions=1")
	tenant, other, database := s.NewTenant(t), s.NewTenant(t), s.Store(t)
	hanging := rig.NewReceiver(t, http.StatusOK)
	release := hanging.Hang()
	tenant.CreateEndpoint(hanging.URL, unhurried)
	paused := tenant.Switch(tenant.CreateEndpoint(unused).ID, "pause")
	other.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	partner := tenant.OpenPortal("")
	s.Produce(t, tenant.Event("bad type", "", `"private"`))
	tenant.Publish("one")
	other.Publish("before")
	hanging.Await(1)
	awaitBacklog(t, tenant, paused.ID, 1)
	logged, err := database.Log.Get(t.Context(), tenant.Name, tenant.Await(2, "")[0].ID)
	require.NoError(t, err)
	deadLetters := func() string { return s.Call(t, "GET /v1/dead-letters", "").Body }
	rig.Until(t, "the dead letter", func() (string, bool) { return deadLetters(), strings.Contains(deadLetters(), tenant.Name) })

	assert.Equal(t, http.StatusAccepted, tenant.Call("DELETE ", "").Status)
	assert.Empty(t, rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints", ""), http.StatusOK).Items)
	assert.Equal(t, http.StatusUnauthorized, partner.Do("GET /", "").Status)
	rig.Until(t, "the payload to go", func() (string, bool) {
		_, err := database.Log.Payload(t.Context(), logged.EventRef)
		return fmt.Sprint(err), errors.Is(err, storage.ErrNotFound)
	})

	// The attempt in flight ends, and then the whole log topic is projected a second time.
	release()
	log := s.Prefix + ".log"
	ends, err := kadm.NewClient(s.Client(t)).ListEndOffsets(t.Context(), log)
	require.NoError(t, err)
	for _, record := range s.Read(t, log, int(ends[log][0].Offset)) {
		record.Context = nil
		require.NoError(t, s.Client(t).ProduceSync(t.Context(), record).FirstErr())
	}
	other.Publish("after")
	other.Await(2, "status=delivered")

	assert.Empty(t, tenant.Deliveries(""))
	assert.NotContains(t, deadLetters(), tenant.Name)
	_, err = database.Log.Payload(t.Context(), logged.EventRef)
	require.ErrorIs(t, err, storage.ErrNotFound)
	sizes, err := database.Backlog.Sizes(t.Context())
	require.NoError(t, err)
	assert.Empty(t, sizes)

	// The name can be used again.
	tenant.CreateEndpoint(hanging.URL)
	tenant.Publish("anew")
	assert.Equal(t, "anew", tenant.AwaitOne("").EventID)
}
