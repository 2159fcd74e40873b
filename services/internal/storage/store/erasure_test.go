package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestDeliveriesLearnOfAnErasureWhileAJobIsStuckReadingIt(t *testing.T) {
	s := NewStalling(t)
	_, err := s.Erasures.Erase(t.Context(), "acme", Noon, controldb.AuditEntry{ID: ids.Audit.New(Noon)})
	require.NoError(t, err)
	s.StallErasures(t)
	inBackground(t, func() { _, _ = s.Erasures.Erased(storage.WithWorkload(t.Context(), storage.Jobs, "")) })
	s.WaitForStalled(t, 1)

	result := make(chan bool, 1)
	inBackground(t, func() {
		erased, err := s.Erasures.Erased(t.Context())
		result <- err == nil && erased.Covers("acme", ids.Ref.New(Noon.Add(-time.Second)))
	})
	select {
	case isErased := <-result:
		require.True(t, isErased)
	case <-time.After(queryTimeout):
		t.Fatal("the query waits for the job's query")
	}
}
