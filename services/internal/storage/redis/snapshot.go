package redis

import "context"

// Snapshot is every endpoint's entry, as Redis holds it.
type Snapshot map[string]string

// Snapshot is for a Redis that keeps nothing on disk by itself.
func (b *Store) Snapshot(ctx context.Context) (Snapshot, error) {
	return b.client.HGetAll(ctx, b.entries).Result()
}

// Restore puts a snapshot's entries back.
func (b *Store) Restore(ctx context.Context, snapshot Snapshot) error {
	if len(snapshot) == 0 {
		return nil
	}
	return b.client.HSet(ctx, b.entries, map[string]string(snapshot)).Err()
}
