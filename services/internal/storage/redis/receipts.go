package redis

import (
	"context"
	"errors"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// receiptLife is how long an Idempotency-Key is honoured.
const receiptLife = 24 * time.Hour

// Receipt returns the fingerprint of the request that was published under name, or empty if none was.
func (b *Store) Receipt(ctx context.Context, name string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	fingerprint, err := b.client.Get(ctx, b.receiptKey(name)).Result()
	if errors.Is(err, goredis.Nil) {
		return "", nil
	}
	return fingerprint, err
}

// KeepReceipt leaves an earlier receipt of that name as it is.
func (b *Store) KeepReceipt(ctx context.Context, name, fingerprint string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.client.SetNX(ctx, b.receiptKey(name), fingerprint, receiptLife).Err()
}

// receiptKey has no braces, so that receipts spread over a Cluster's slots.
func (b *Store) receiptKey(name string) string {
	prefix, _, _ := strings.Cut(b.entries, ":")
	return prefix + ":published:" + name
}
