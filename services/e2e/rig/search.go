package rig

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// KeyedEvent is Event with search keys.
func (t *Tenant) KeyedEvent(eventType, id, data string, keys ...string) string {
	t.tb.Helper()
	encoded, err := json.Marshal(keys)
	require.NoError(t.tb, err)
	return fmt.Sprintf(`{"search_keys": %s, %s`, encoded, strings.TrimPrefix(t.Event(eventType, id, data), "{"))
}

// RecordLongLog records more than any engine reads in one step of a text search. The newest delivery has the search key A-1042, and the
// oldest has that only in its payload.
func (t *Tenant) RecordLongLog(database *store.Store, e Endpoint) (newest, oldest string) {
	t.tb.Helper()
	const count = 6000
	history := make([]PastDelivery, count)
	for i := range history {
		history[i] = PastDelivery{Endpoint: e, At: time.Now().Add(-time.Duration(i+1) * 4 * time.Minute), Status: delivery.Delivered}
	}
	history[0].SearchKeys, history[count-1].Data = []string{"A-1042"}, `{"refunds":"a-1042"}`
	recorded := t.Record(database, history...)
	return recorded[0], recorded[count-1]
}
