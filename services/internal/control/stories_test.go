package control

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestStories(t *testing.T) {
	s, admin := storetest.SQLite(t), searchingAs(t, ScopeAdmin)
	writer := &kafka.Writer{Cluster: kafka.Cluster{Layout: topics.Layout{Prefix: "hf", MaxEventBytes: 1000}}}
	ops := New(Config{Store: s, Kafka: writer, Log: slog.New(slog.DiscardHandler)})
	logEvent := func(tenant string, at time.Time) string {
		e := storetest.NewEvent(tenant, at)
		e.Id, e.Data = "order-1042", fmt.Appendf(nil, "%q", strings.Repeat("x", 2000))
		storetest.Project(t, s.Log, e.First())
		return e.Ref
	}
	before, kept := logEvent("acme", storetest.Noon), logEvent("other", storetest.Noon)
	letter := topics.DeadLetter{Topic: "hf.events", Timestamp: storetest.Noon, Value: []byte(`{"tenant": "acme", "id": "order-1042"}`)}
	require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{letter}))
	// A slow count is reused.
	counts, err := s.DeadLetters.CountGroups(t.Context())
	require.NoError(t, err)
	ops.DeadLetters.counter.last = &groupCount{DeadLetterCounts: counts, at: time.Now(), took: time.Minute}
	require.NoError(t, ops.Tenants.Erase(admin, "acme"))

	t.Run("nothing of an erased tenant shows before the purge", func(t *testing.T) {
		_, err := ops.Stories.Get(admin, before, "")
		require.ErrorIs(t, err, noEvent)

		story, err := ops.Stories.Get(admin, logEvent("acme", time.Now().Add(time.Second)), "")
		require.NoError(t, err)
		assert.Empty(t, story.DeadLetters)
		require.Len(t, story.Others, 1)
		assert.Equal(t, kept, story.Others[0].Ref)
	})

	t.Run("a reused count names no tenant that was erased since", func(t *testing.T) {
		found, err := ops.DeadLetters.Groups(admin, 0)
		require.NoError(t, err)
		assert.Empty(t, found.Groups[0].Tenants)
	})

	t.Run("a copy that fan-out would refuse is not published", func(t *testing.T) {
		_, err := ops.Stories.PlanCopy(admin, kept, "third")
		assert.ErrorContains(t, err, "max-event-bytes")
	})
}
