package rig

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
)

// Read returns at least the first count records of a topic.
func (s *System) Read(tb testing.TB, topic string, count int) (records []*kgo.Record) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), Timeout)
	defer cancel()
	for client := s.Client(tb, kgo.ConsumeTopics(topic)); len(records) < count; {
		fetches := client.PollFetches(ctx)
		require.NoError(tb, fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}
