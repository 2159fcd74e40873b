package controldb_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func deadLetters(t *testing.T, s *store.Store, page storage.Page) storage.List[controldb.DeadLetter] {
	t.Helper()
	list, err := s.DeadLetters.List(t.Context(), controldb.DeadLetterFilter{}, page)
	require.NoError(t, err)
	return list
}

func TestDeadLetterWithAnyBytesIsStoredOnce(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		letter := topics.DeadLetter{
			Reason: "type: \x00 and \xff", Topic: "hookferry.events", Partition: 3, Offset: 1 << 40, Timestamp: Noon,
			Key: []byte{0, 0xfe}, Value: []byte("a\x00b\xff"), Headers: []kgo.RecordHeader{{Key: "nul\x00", Value: []byte{0, 0xff}}},
		}
		require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{letter, letter}))
		require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{letter}))

		list := deadLetters(t, s, storage.Page{Limit: 10})
		require.Len(t, list.Items, 1)
		letter.Reason = "type: \uFFFD and \uFFFD"
		assert.Equal(t, letter, list.Items[0].DeadLetter)
	})
}

func TestDeadLettersArePagedWithTheStartOfEachRecord(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		large := bytes.Repeat([]byte("é"), 100<<10)
		require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{
			{Offset: 1, Timestamp: Noon},
			{Offset: 2, Timestamp: Noon, Value: []byte{}},
			{Offset: 3, Timestamp: Noon.Add(time.Second), Value: large},
		}))

		first := deadLetters(t, s, storage.Page{Limit: 1})
		require.Len(t, first.Items, 1)
		assert.True(t, first.Items[0].Truncated)
		assert.Len(t, first.Items[0].Value, 64<<10)
		whole, err := s.DeadLetters.Get(t.Context(), first.Items[0].ID)
		require.NoError(t, err)
		assert.False(t, whole.Truncated)
		assert.True(t, bytes.Equal(large, whole.Value))

		rest := deadLetters(t, s, storage.Page{Limit: 2, Before: first.Next})
		require.Len(t, rest.Items, 2)
		assert.Empty(t, rest.Next)
		for i, letter := range rest.Items {
			assert.EqualValues(t, 2-i, letter.Offset)
			assert.Empty(t, letter.Value)
			assert.False(t, letter.Truncated)
		}

		_, err = s.DeadLetters.Get(t.Context(), ids.Ref.New(Noon))
		assert.ErrorIs(t, err, storage.ErrNotFound)
	})
}

func TestDeadLettersExpireWithTheLog(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		later := Noon.Add(Retention + 2*Day)
		require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{{Offset: 1, Timestamp: Noon}, {Offset: 2, Timestamp: later}}))
		require.NoError(t, s.Expire(t.Context(), Noon.Add(Retention), Retention))
		require.Len(t, deadLetters(t, s, storage.Page{Limit: 10}).Items, 2)

		require.NoError(t, s.Expire(t.Context(), later, Retention))
		letters := deadLetters(t, s, storage.Page{Limit: 10}).Items
		require.Len(t, letters, 1)
		assert.EqualValues(t, 2, letters[0].Offset)
	})
}
