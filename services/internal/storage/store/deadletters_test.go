package store_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func deadLetters(t *testing.T, s *store.Store, page store.Page) store.List[store.DeadLetter] {
	t.Helper()
	list, err := s.DeadLetters(t.Context(), store.DeadLetterFilter{}, page)
	require.NoError(t, err)
	return list
}

func TestDeadLetterWithAnyBytesIsStoredOnce(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		letter := topics.DeadLetter{
			Reason: "type: \x00 and \xff", Topic: "hookferry.events", Partition: 3, Offset: 1 << 40, Timestamp: noon,
			Key: []byte{0, 0xfe}, Value: []byte("a\x00b\xff"), Headers: []kgo.RecordHeader{{Key: "nul\x00", Value: []byte{0, 0xff}}},
		}
		require.NoError(t, s.AddDeadLetters(t.Context(), []topics.DeadLetter{letter, letter}))
		require.NoError(t, s.AddDeadLetters(t.Context(), []topics.DeadLetter{letter}))

		list := deadLetters(t, s, store.Page{Limit: 10})
		require.Len(t, list.Items, 1)
		letter.Reason = "type: \uFFFD and \uFFFD"
		assert.Equal(t, letter, list.Items[0].DeadLetter)
	})
}

func TestDeadLettersArePagedWithTheStartOfEachRecord(t *testing.T) {
	onEveryDialect(t, func(t *testing.T, s *store.Store) {
		large := bytes.Repeat([]byte("é"), 100<<10)
		require.NoError(t, s.AddDeadLetters(t.Context(), []topics.DeadLetter{
			{Offset: 1, Timestamp: noon},
			{Offset: 2, Timestamp: noon, Value: []byte{}},
			{Offset: 3, Timestamp: noon.Add(time.Second), Value: large},
		}))

		first := deadLetters(t, s, store.Page{Limit: 1})
		require.Len(t, first.Items, 1)
		assert.True(t, first.Items[0].Truncated)
		assert.Len(t, first.Items[0].Value, 64<<10)
		whole, err := s.DeadLetter(t.Context(), first.Items[0].ID)
		require.NoError(t, err)
		assert.False(t, whole.Truncated)
		assert.True(t, bytes.Equal(large, whole.Value))

		rest := deadLetters(t, s, store.Page{Limit: 2, Before: first.Next})
		require.Len(t, rest.Items, 2)
		assert.Empty(t, rest.Next)
		for i, letter := range rest.Items {
			assert.EqualValues(t, 2-i, letter.Offset)
			assert.Empty(t, letter.Value)
			assert.False(t, letter.Truncated)
		}

		_, err = s.DeadLetter(t.Context(), ids.Ref.New(noon))
		assert.ErrorIs(t, err, store.ErrNotFound)
	})
}
