package backlog_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

var someKey = backlog.Key{Partition: 1, EndpointID: SomeEndpoint}

func parkedRows(key backlog.Key, count int) []backlog.Row {
	rows := make([]backlog.Row, count)
	for i := range rows {
		rows[i] = backlog.Row{
			Key: key, Offset: int64(10 * i), DeliveryID: ids.Delivery.New(Noon),
			Since: Noon.Add(time.Duration(i) * time.Second), Record: []byte{0, 0xff, byte(i)},
		}
	}
	return rows
}

func assertSizes(t *testing.T, s *store.Store, want ...backlog.KeySize) {
	t.Helper()
	keys, err := s.Backlog.Sizes(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, want, keys)
}

func TestARowIsParkedOnceAndReadInOrder(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := parkedRows(someKey, 5)
		require.NoError(t, s.Backlog.Park(t.Context(), slices.Concat(rows[2:], rows[2:])))
		require.NoError(t, s.Backlog.Park(t.Context(), rows))
		assertSizes(t, s, backlog.KeySize{Key: someKey, Size: 5})

		read, err := s.Backlog.Read(t.Context(), someKey, 10, 3)
		require.NoError(t, err)
		assert.Equal(t, rows[1:4], read)
	})
}

func TestUnparkingDeletesOnlyItsRowsAndOnlyOnce(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		otherKey := backlog.Key{Partition: 2, EndpointID: SomeEndpoint}
		// A recreated topic repeats offsets.
		rows, sameOffset := parkedRows(someKey, 450), parkedRows(someKey, 1)
		require.NoError(t, s.Backlog.Park(t.Context(), slices.Concat(rows, sameOffset, parkedRows(otherKey, 2))))
		for range 2 {
			require.NoError(t, s.Backlog.Unpark(t.Context(), rows))
			assertSizes(t, s, backlog.KeySize{Key: someKey, Size: 1}, backlog.KeySize{Key: otherKey, Size: 2})
		}
		left, err := s.Backlog.Read(t.Context(), someKey, 0, 10)
		require.NoError(t, err)
		assert.Equal(t, sameOffset, left)

		require.NoError(t, s.Backlog.Unpark(t.Context(), sameOffset))
		assertSizes(t, s, backlog.KeySize{Key: otherKey, Size: 2})
	})
}

func TestASummarySpansAllOfAnEndpointsPartitions(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := slices.Concat(parkedRows(someKey, 5)[3:], parkedRows(backlog.Key{EndpointID: SomeEndpoint}, 4)[1:])
		require.NoError(t, s.Backlog.Park(t.Context(), rows))
		backlogs, err := s.Backlog.Summaries(t.Context(), []string{SomeEndpoint, ids.Endpoint.New(Noon)})
		require.NoError(t, err)
		assert.Len(t, backlogs, 1)
		assert.EqualValues(t, 5, backlogs[SomeEndpoint].Count)
		assert.Equal(t, Noon.Add(time.Second), backlogs[SomeEndpoint].Since)
	})
}

func TestSizeStaysCorrectWithTwoConcurrentOwners(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := parkedRows(someKey, 200)
		var owners errgroup.Group
		for range 2 {
			owners.Go(func() error {
				for chunk := range slices.Chunk(rows, 10) {
					if err := s.Backlog.Park(t.Context(), chunk); err != nil {
						return err
					}
					if err := s.Backlog.Unpark(t.Context(), chunk[1:]); err != nil {
						return err
					}
				}
				return nil
			})
		}
		require.NoError(t, owners.Wait())
		left, err := s.Backlog.Read(t.Context(), someKey, 0, len(rows))
		require.NoError(t, err)
		assert.Len(t, left, 20)
		assertSizes(t, s, backlog.KeySize{Key: someKey, Size: 20})
	})
}

func TestAReadOfLargeRowsStopsEarly(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := parkedRows(someKey, 12)
		for i := range rows {
			rows[i].Record = make([]byte, 1<<20)
		}
		require.NoError(t, s.Backlog.Park(t.Context(), rows))
		read, err := s.Backlog.Read(t.Context(), someKey, 0, 500)
		require.NoError(t, err)
		assert.Len(t, read, 8)
	})
}
