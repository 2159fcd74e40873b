package controldb_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func countGroups(t *testing.T, s *store.Store) controldb.DeadLetterCounts {
	t.Helper()
	counts, err := s.DeadLetters.CountGroups(t.Context())
	require.NoError(t, err)
	return counts
}

func TestGroupsAgreeWithTheirLists(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		r, ctx := rand.New(rand.NewPCG(3, 17)), t.Context()
		reasons, tenants := []string{`id: "%d" is wrong`, "it has %d bytes", "\x00\xff at %d"}, []string{`"a"`, `"b"`, `["a", "c"]`, "null"}
		var letters []topics.DeadLetter
		var republished []string
		for i := range 500 {
			letters = append(letters, topics.DeadLetter{
				Reason: fmt.Sprintf(reasons[r.IntN(3)], r.Int()), Topic: []string{"orders", "users"}[r.IntN(2)], Offset: int64(i),
				Timestamp: Noon.Add(time.Duration(r.IntN(1e6)) * time.Millisecond), Value: []byte(`{"tenant": ` + tenants[r.IntN(4)] + `}`),
			})
			if r.IntN(4) == 0 {
				republished = append(republished, letters[i].ID())
			}
		}
		require.NoError(t, s.DeadLetters.Add(ctx, letters))
		require.NoError(t, s.DeadLetters.MarkRepublished(ctx, republished, Noon))
		list := func(filter controldb.DeadLetterFilter) []controldb.DeadLetter {
			found, err := s.DeadLetters.List(ctx, filter, storage.Page{Limit: 500})
			require.NoError(t, err)
			return found.Items
		}

		counts := countGroups(t, s)
		require.Len(t, counts.Groups, 6)
		for _, g := range counts.Groups {
			all := list(controldb.DeadLetterFilter{Group: g.ID})
			require.Len(t, all, int(g.Count))
			assert.Len(t, list(controldb.DeadLetterFilter{Group: g.ID, NotRepublished: true}), int(g.Waiting()))
			assert.Equal(t, []string{all[len(all)-1].ID, all[0].ID}, []string{g.FirstID, g.LastID})
			assert.EqualValues(t, 2, g.TenantCount)
			ofA, onLists := list(controldb.DeadLetterFilter{Group: g.ID, Tenant: "a"}), list(controldb.DeadLetterFilter{Group: g.ID, Tenant: "c"})
			assert.Contains(t, g.Tenants, controldb.TenantCount{Tenant: "a", Count: int64(len(ofA) - len(onLists))})
			latest, err := s.DeadLetters.LatestOfGroups(ctx, g.ID)
			require.NoError(t, err)
			assert.Equal(t, g.LastID, latest[0].ID)
		}

		require.NoError(t, s.DeadLetters.ForgetGroups(ctx))
		assert.Equal(t, controldb.DeadLetterCounts{Ungrouped: 500}, countGroups(t, s))
		require.NoError(t, s.DeadLetters.AssignGroups(ctx))
		assert.Equal(t, counts, countGroups(t, s))
	})
}

func TestGroupsAreBounded(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		letters := []topics.DeadLetter{{Topic: "t7", Offset: 1, Timestamp: Noon}}
		for i := range 350 {
			letters = append(letters, topics.DeadLetter{Topic: fmt.Sprint("t", i), Timestamp: Noon})
		}
		require.NoError(t, s.DeadLetters.Add(t.Context(), letters))
		counts := countGroups(t, s)
		require.Len(t, counts.Groups, controldb.MaxDeadLetterGroups)
		assert.Equal(t, letters[0].GroupID(), counts.Groups[0].ID)
		assert.EqualValues(t, 250, counts.Unlisted)
	})
}

func TestAGroupTellsNothingOfHeadersOrOfARemovedPayload(t *testing.T) {
	withToken := func(token string) topics.DeadLetter {
		return topics.DeadLetter{Reason: "no such key: " + token, Headers: []kgo.RecordHeader{{Key: "authorization", Value: []byte("Bearer " + token)}}}
	}
	assert.Equal(t, withToken("first-secret").GroupID(), withToken("other-secret").GroupID())

	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{
			{Offset: 1, Timestamp: Noon, Reason: `id: "a" is private`}, {Offset: 2, Timestamp: Noon, Reason: `id: "b" is personal`},
		}))
		require.Len(t, countGroups(t, s).Groups, 2)
		require.NoError(t, s.DeadLetters.ExpirePayloads(t.Context(), Noon.Add(Day), deliverylog.PayloadRetention{Default: time.Hour}))
		require.NoError(t, s.DeadLetters.AssignGroups(t.Context()))
		assert.Len(t, countGroups(t, s).Groups, 1)
	})
}
