// Package redis holds the short-lived state that replicas share. Each kind has its own file:
//
//   - health.go: each endpoint's failure count and disabled state. Senders use it through the Tracker cache.
//   - failing.go: which endpoints are failing, so that a list of them needs no scan.
//   - claims.go: which Kafka record makes an attempt, so that a duplicate does not start a second chain of retries.
//   - replays.go: who is replaying a delivery, until the log shows that.
//   - receipts.go: the Idempotency-Keys of published requests.
//   - holds.go: what senders are holding back, for status pages.
//   - wake.go: which pull endpoints have something new. It is published, not stored.
//
// Deliveries go on if Redis loses all of it: the disabled state is also in SQL, and counts restart from 0.
package redis

import (
	"context"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// timeout is how long a call waits before Redis is considered down.
const timeout = time.Second

// maxListLength is the most keys or fields in one command. ElastiCache Serverless refuses a command with over 3,999 arguments.
const maxListLength = 3000

// Store is a connection to Redis. It is safe for concurrent use.
type Store struct {
	client goredis.UniversalClient
	// healthKey is the hash of all endpoints' health, and the prefix of most other keys. Its braces
	// keep those keys in one Cluster slot, so that one script can apply a whole batch.
	healthKey string
	// wakeChannel carries the ids of pull endpoints.
	wakeChannel string
}

// Open is OpenWithCertificates with only the system's certificates.
func Open(redisURL, prefix string) (*Store, error) {
	return OpenWithCertificates(func() string { return redisURL }, prefix, tlsdial.Files{})
}

// OpenWithCertificates takes the URL of a server, of sentinels or of a Cluster. It connects on first use, and takes each connection's
// user and password from the URL as it is then.
func OpenWithCertificates(redisURL func() string, prefix string, files tlsdial.Files) (*Store, error) {
	client, err := newClient(redisURL, files)
	if err != nil {
		return nil, err
	}
	return &Store{client: client, healthKey: prefix + ":{health}", wakeChannel: prefix + ":pull"}, nil
}

func (s *Store) Close() error { return s.client.Close() }

// Ping checks that Redis responds within the usual timeout.
func (s *Store) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return s.client.Ping(ctx).Err()
}
