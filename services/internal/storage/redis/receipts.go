package redis

import (
	"context"
	"errors"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// receiptTTL is how long an Idempotency-Key is honoured.
const receiptTTL = 24 * time.Hour

// Receipt returns the fingerprint of the request that was published under name, or empty if none was.
func (s *Store) Receipt(ctx context.Context, name string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	fingerprint, err := s.client.Get(ctx, s.receiptKey(name)).Result()
	if errors.Is(err, goredis.Nil) {
		return "", nil
	}
	return fingerprint, err
}

// KeepReceipt records that a request was published under name. It never overwrites an earlier receipt.
func (s *Store) KeepReceipt(ctx context.Context, name, fingerprint string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return s.client.SetNX(ctx, s.receiptKey(name), fingerprint, receiptTTL).Err()
}

// receiptKey has no braces, so that receipts spread over a Cluster's slots.
func (s *Store) receiptKey(name string) string {
	prefix, _, _ := strings.Cut(s.healthKey, ":")
	return prefix + ":published:" + name
}
