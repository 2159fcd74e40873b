package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestDeliveriesLearnOfAnErasureWhileAJobIsStuckReadingIt(t *testing.T) {
	s := storetest.NewStalling(t)
	_, err := s.EraseTenant(t.Context(), "acme", noon, store.AuditEntry{ID: ids.Audit.New(noon)})
	require.NoError(t, err)
	s.StallErasures(t)
	inBackground(t, func() { _, _ = s.Erased(store.WithWorkload(t.Context(), store.Jobs, "")) })
	s.AwaitStalled(t, 1)

	learnt := make(chan bool, 1)
	inBackground(t, func() {
		erased, err := s.Erased(t.Context())
		learnt <- err == nil && erased("acme", ids.Ref.New(noon.Add(-time.Second)))
	})
	select {
	case isErased := <-learnt:
		require.True(t, isErased)
	case <-time.After(patience):
		t.Fatal("the reading waits for the job's")
	}
}
