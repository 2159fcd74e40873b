package redis

import (
	"context"
	"fmt"
)

// Release withdraws the claims on attempts whose records were lost, so that new records can make them.
func (b *Store) Release(ctx context.Context, attempts ...Attempt) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	keys := make([]string, len(attempts))
	for i, attempt := range attempts {
		keys[i] = b.markKey(attempt)
	}
	if err := b.client.Del(ctx, keys...).Err(); err != nil {
		return fmt.Errorf("release claims in Redis: %w", err)
	}
	return nil
}
