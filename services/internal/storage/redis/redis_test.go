package redis

import (
	"crypto/rand"
	"log/slog"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const shop = "ep_shop"

var (
	noon       = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	tenInARow  = profile.Threshold{Failures: 10}
	firstEpoch = endpoint.DisabledState{}.Reenable(noon)
)

// servers gives the URL of each kind of Redis that this build of the tests has.
var servers = map[string]func(*testing.T) string{
	"miniredis": func(t *testing.T) string { return "redis://" + miniredis.RunT(t).Addr() },
}

// onEveryRedis runs test on an empty store of each kind.
func onEveryRedis(t *testing.T, test func(*testing.T, *Store)) {
	t.Helper()
	for name, url := range servers {
		t.Run(name, func(t *testing.T) { test(t, open(t, url(t))) })
	}
}

func open(t *testing.T, url string) *Store {
	t.Helper()
	store, err := Open(url, "test-"+rand.Text())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

// empty deletes the store's keys and scripts, as a restart of Redis would. It leaves other tests' keys.
func empty(t *testing.T, store *Store) {
	t.Helper()
	keys, err := store.client.Keys(t.Context(), store.healthKey+"*").Result()
	require.NoError(t, err)
	require.NoError(t, store.client.Del(t.Context(), keys...).Err())
	require.NoError(t, store.client.ScriptFlush(t.Context()).Err())
}

// failure is an attempt that has not been seen before.
func failure() Failure {
	return Failure{Attempt: Attempt{DeliveryID: rand.Text(), Number: 1}, At: noon, Threshold: tenInARow}
}

func failures(count int, epoch int64) []Change {
	changes := make([]Change, count)
	for i := range changes {
		changes[i] = Failed(shop, epoch, failure())
	}
	return changes
}

// apply returns the state after the last change.
func apply(t *testing.T, store *Store, changes ...Change) health.State {
	t.Helper()
	states, err := store.Apply(t.Context(), changes...)
	require.NoError(t, err)
	require.Len(t, states, len(changes))
	return states[len(states)-1]
}

func read(t *testing.T, store *Store) health.State {
	t.Helper()
	states, err := store.Read(t.Context(), shop)
	require.NoError(t, err)
	return states[0]
}

// track returns a tracker as it is after a poll that had a delivery for e.
func track(t *testing.T, store *Store, e *endpoint.Endpoint) *Tracker {
	t.Helper()
	tracker := NewTracker(store, slog.New(slog.DiscardHandler))
	tracker.Refresh(t.Context(), []*endpoint.Endpoint{e})
	return tracker
}

func record(t *testing.T, tracker *Tracker, changes ...Change) {
	t.Helper()
	for _, change := range changes {
		tracker.Record(t.Context(), change)
	}
}
