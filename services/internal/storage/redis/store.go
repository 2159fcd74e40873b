package redis

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

const (
	// markSeconds is how long a copy of an attempt is recognised. Copies come from a
	// crash, so they trail the original by the time that a restart takes.
	markSeconds = 15 * 60
	// patience is how long a call waits before Redis is taken to be down.
	patience = time.Second
	// graceSuffix names the field that apply.lua keeps beside an endpoint's entry.
	graceSuffix = ":grace"
)

var (
	//go:embed apply.lua
	applySource string
	//go:embed claim.lua
	claimSource string

	applyScript = goredis.NewScript(applySource)
	claimScript = goredis.NewScript(claimSource)
)

// Store is the health of all endpoints, in Redis.
type Store struct {
	client goredis.UniversalClient
	// entries is the key of the hash. Its braces keep all keys in one Cluster
	// slot, which lets one script apply a whole batch.
	entries string
}

// Open is OpenWithCertificates with none but the system's.
func Open(redisURL, prefix string) (*Store, error) {
	return OpenWithCertificates(redisURL, prefix, tlsdial.Files{})
}

// OpenWithCertificates takes the URL of a server, of sentinels or of a Cluster. It does not wait for them.
func OpenWithCertificates(redisURL, prefix string, files tlsdial.Files) (*Store, error) {
	client, err := newClient(redisURL, files)
	if err != nil {
		return nil, err
	}
	return &Store{client: client, entries: prefix + ":{health}"}, nil
}

// Close closes the connections.
func (b *Store) Close() error { return b.client.Close() }

// Ping reports whether Redis answers.
func (b *Store) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.client.Ping(ctx).Err()
}

// Read returns the state of each endpoint: in one command, and a second if any is failing.
func (b *Store) Read(ctx context.Context, endpointIDs ...string) ([]health.State, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	entries, err := b.readFields(ctx, endpointIDs)
	if err != nil {
		return nil, err
	}
	states := make([]health.State, len(entries))
	var failing []*health.State
	var graceFields []string
	for i, entry := range entries {
		if states[i], err = parseState(entry); err != nil {
			return nil, err
		}
		if states[i].Failures > 0 {
			failing, graceFields = append(failing, &states[i]), append(graceFields, endpointIDs[i]+graceSuffix)
		}
	}
	graces, err := b.readFields(ctx, graceFields)
	for i, grace := range graces {
		takeGrace(failing[i], grace)
	}
	return states, err
}

func (b *Store) readFields(ctx context.Context, fields []string) ([]string, error) {
	if len(fields) == 0 {
		return nil, nil
	}
	values, err := b.client.HMGet(ctx, b.entries, fields...).Result()
	if err != nil {
		return nil, fmt.Errorf("read endpoint health from Redis: %w", err)
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i], _ = value.(string)
	}
	return texts, nil
}

// Apply makes the changes atomically and in order, and returns the state after each.
func (b *Store) Apply(ctx context.Context, changes ...Change) ([]health.State, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	keys, arguments := []string{b.entries}, []any{markSeconds}
	for _, change := range changes {
		keys, arguments = append(keys, b.markKey(change.failure.Attempt)), change.appendArguments(arguments)
	}
	answers, err := applyScript.Run(ctx, b.client, keys, arguments...).StringSlice()
	if err != nil {
		return nil, fmt.Errorf("write endpoint health to Redis: %w", err)
	}
	states := make([]health.State, len(changes))
	for i := range states {
		if states[i], err = parseState(answers[2*i]); err != nil {
			return nil, err
		}
		takeGrace(&states[i], answers[2*i+1])
	}
	return states, nil
}

// Claim is a record's bid to be the one that makes an attempt.
type Claim struct {
	Attempt
	Partition int32
	Offset    int64
	// Delay is the wait before the attempt. After a long outage, a copy trails the original by that much more.
	Delay time.Duration
}

// Claim reports for each claim whether it holds: the first record to claim an
// attempt keeps it, also when that record is read again.
func (b *Store) Claim(ctx context.Context, claims ...Claim) ([]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	keys, arguments := make([]string, len(claims)), []any{}
	for i, claim := range claims {
		keys[i] = b.markKey(claim.Attempt)
		arguments = append(arguments, fmt.Sprintf("%d:%d", claim.Partition, claim.Offset), markSeconds+int(claim.Delay.Seconds()))
	}
	granted, err := claimScript.Run(ctx, b.client, keys, arguments...).BoolSlice()
	if err != nil {
		return nil, fmt.Errorf("claim attempts in Redis: %w", err)
	}
	return granted, nil
}

// Forget removes a deleted endpoint.
func (b *Store) Forget(ctx context.Context, endpointID string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.client.HDel(ctx, b.entries, endpointID, endpointID+graceSuffix).Err()
}

func (b *Store) markKey(attempt Attempt) string {
	return b.entries + ":" + attempt.DeliveryID + ":" + strconv.Itoa(int(attempt.Number))
}
