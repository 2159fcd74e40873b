package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

var someShelf = store.Shelf{Partition: 1, EndpointID: someEndpoint}

func parkedRows(shelf store.Shelf, count int) []store.Parked {
	rows := make([]store.Parked, count)
	for i := range rows {
		rows[i] = store.Parked{
			Shelf: shelf, Offset: int64(10 * i), DeliveryID: ids.Delivery.New(noon),
			Since: noon.Add(time.Duration(i) * time.Second), Record: []byte{0, 0xff, byte(i)},
		}
	}
	return rows
}

func assertShelves(t *testing.T, s *store.Store, want ...store.ShelfSize) {
	t.Helper()
	shelves, err := s.Shelves(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, want, shelves)
}

func TestARowIsParkedOnceAndReadInOrder(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := parkedRows(someShelf, 5)
		require.NoError(t, s.Park(t.Context(), slices.Concat(rows[2:], rows[2:])))
		require.NoError(t, s.Park(t.Context(), rows))
		assertShelves(t, s, store.ShelfSize{Shelf: someShelf, Size: 5})

		read, err := s.ParkedFrom(t.Context(), someShelf, 10, 3)
		require.NoError(t, err)
		assert.Equal(t, rows[1:4], read)
	})
}

func TestUnparkingDeletesOnlyItsRowsAndOnlyOnce(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		otherShelf := store.Shelf{Partition: 2, EndpointID: someEndpoint}
		// A topic that was made anew repeats offsets.
		rows, sameOffset := parkedRows(someShelf, 450), parkedRows(someShelf, 1)
		require.NoError(t, s.Park(t.Context(), slices.Concat(rows, sameOffset, parkedRows(otherShelf, 2))))
		for range 2 {
			require.NoError(t, s.Unpark(t.Context(), rows))
			assertShelves(t, s, store.ShelfSize{Shelf: someShelf, Size: 1}, store.ShelfSize{Shelf: otherShelf, Size: 2})
		}
		left, err := s.ParkedFrom(t.Context(), someShelf, 0, 10)
		require.NoError(t, err)
		assert.Equal(t, sameOffset, left)

		require.NoError(t, s.Unpark(t.Context(), sameOffset))
		assertShelves(t, s, store.ShelfSize{Shelf: otherShelf, Size: 2})
	})
}

func TestABacklogSpansItsEndpointsShelves(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := slices.Concat(parkedRows(someShelf, 5)[3:], parkedRows(store.Shelf{EndpointID: someEndpoint}, 4)[1:])
		require.NoError(t, s.Park(t.Context(), rows))
		backlogs, err := s.Backlogs(t.Context(), []string{someEndpoint, ids.Endpoint.New(noon)})
		require.NoError(t, err)
		assert.Len(t, backlogs, 1)
		assert.EqualValues(t, 5, backlogs[someEndpoint].Count)
		assert.Equal(t, noon.Add(time.Second), backlogs[someEndpoint].Since)
	})
}

func TestAShelfsSizeStaysTrueUnderTwoOwners(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := parkedRows(someShelf, 200)
		var owners errgroup.Group
		for range 2 {
			owners.Go(func() error {
				for chunk := range slices.Chunk(rows, 10) {
					if err := s.Park(t.Context(), chunk); err != nil {
						return err
					}
					if err := s.Unpark(t.Context(), chunk[1:]); err != nil {
						return err
					}
				}
				return nil
			})
		}
		require.NoError(t, owners.Wait())
		left, err := s.ParkedFrom(t.Context(), someShelf, 0, len(rows))
		require.NoError(t, err)
		assert.Len(t, left, 20)
		assertShelves(t, s, store.ShelfSize{Shelf: someShelf, Size: 20})
	})
}

func TestAReadOfLargeRowsStopsEarly(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		rows := parkedRows(someShelf, 12)
		for i := range rows {
			rows[i].Record = make([]byte, 1<<20)
		}
		require.NoError(t, s.Park(t.Context(), rows))
		read, err := s.ParkedFrom(t.Context(), someShelf, 0, 500)
		require.NoError(t, err)
		assert.Len(t, read, 8)
	})
}
