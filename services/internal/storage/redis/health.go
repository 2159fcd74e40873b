package redis

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// graceSuffix names the field that apply.lua keeps beside an endpoint's entry.
const graceSuffix = ":grace"

var (
	//go:embed apply.lua
	applySource string
	applyScript = goredis.NewScript(applySource)
)

// Failure is a failed attempt, with the profile's rules for disabling the endpoint.
type Failure struct {
	Attempt
	At        time.Time
	Threshold profile.Threshold
	// Disables is set for a status in the profile's disable_on.
	Disables      bool
	RetryAfterEnd time.Time
	Counting      Counting
	// GraceSince is set if the lane's failures have begun a grace period.
	GraceSince  time.Time
	GracePeriod time.Duration
}

// Counting says what a failure does to its endpoint's count.
type Counting int

// apply.lua knows these by their numbers.
const (
	// Counts adds to the count, and disables the endpoint at the threshold.
	Counts Counting = iota
	// CountsBelowThreshold adds to the count, unless that would disable the endpoint.
	CountsBelowThreshold
	// DoesNotCount leaves the count as it is.
	DoesNotCount
)

type changeKind string

const (
	delivered  changeKind = "delivered"
	failed     changeKind = "failed"
	switched   changeKind = "switched"
	graceMoved changeKind = "grace_moved"
)

// Change is one update to one endpoint's health.
type Change struct {
	kind       changeKind
	endpointID string
	epoch      int64
	disable    endpoint.DisabledReason
	failure    Failure
}

// Delivered sets the count to 0. epoch is the one in which the attempt began.
func Delivered(endpointID string, epoch int64) Change {
	return Change{kind: delivered, endpointID: endpointID, epoch: epoch}
}

// Failed counts a failed attempt, and may disable the endpoint. Repeating it for the same attempt counts once.
func Failed(endpointID string, epoch int64, failure Failure) Change {
	change := Change{kind: failed, endpointID: endpointID, epoch: epoch, failure: failure}
	if failure.Disables {
		change.disable = endpoint.DisablingStatus
	}
	return change
}

// GraceMoved moves the start of a grace period, without counting a failure.
func GraceMoved(endpointID string, epoch int64, since time.Time) Change {
	return Change{kind: graceMoved, endpointID: endpointID, epoch: epoch, failure: Failure{GraceSince: since}}
}

// DisabledStateChanged copies an enabled or disabled state from SQL to Redis.
func DisabledStateChanged(endpointID string, to endpoint.DisabledState) Change {
	return Change{kind: switched, endpointID: endpointID, epoch: to.Epoch, disable: to.DisabledReason, failure: Failure{At: to.DisabledAt}}
}

// appendArguments adds the eleven values that apply.lua takes for a change.
func (c Change) appendArguments(arguments []any) []any {
	return append(arguments, c.endpointID, string(c.kind), string(c.disable), c.epoch, storage.ToMillis(c.failure.At),
		storage.ToMillis(c.failure.RetryAfterEnd), c.failure.Threshold.Failures, c.failure.Threshold.Duration.Milliseconds(),
		int(c.failure.Counting), storage.ToMillis(c.failure.GraceSince), c.failure.GracePeriod.Milliseconds())
}

// Read returns the state of each endpoint. It takes one command, and a second for grace periods if any endpoint is failing.
func (s *Store) Read(ctx context.Context, endpointIDs ...string) ([]health.State, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	entries, err := s.readFields(ctx, s.healthKey, endpointIDs)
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
	graces, err := s.readFields(ctx, s.healthKey, graceFields)
	for i, grace := range graces {
		parseGrace(failing[i], grace)
	}
	return states, err
}

func (s *Store) readFields(ctx context.Context, key string, fields []string) ([]string, error) {
	texts := make([]string, 0, len(fields))
	for chunk := range slices.Chunk(fields, maxListLength) {
		values, err := s.client.HMGet(ctx, key, chunk...).Result()
		if err != nil {
			return nil, fmt.Errorf("read endpoint health from Redis: %w", err)
		}
		for _, value := range values {
			text, _ := value.(string)
			texts = append(texts, text)
		}
	}
	return texts, nil
}

// Apply makes the changes atomically and in order, and returns the state after each.
func (s *Store) Apply(ctx context.Context, changes ...Change) ([]health.State, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	keys, arguments := []string{s.healthKey}, []any{attemptKeySeconds}
	for _, change := range changes {
		keys, arguments = append(keys, s.attemptKey(change.failure.Attempt)), change.appendArguments(arguments)
	}
	replies, err := applyScript.Run(ctx, s.client, append(keys, s.failingKey()), arguments...).StringSlice()
	if err != nil {
		return nil, fmt.Errorf("write endpoint health to Redis: %w", err)
	}
	states := make([]health.State, len(changes))
	for i := range states {
		if states[i], err = parseState(replies[2*i]); err != nil {
			return nil, err
		}
		parseGrace(&states[i], replies[2*i+1])
	}
	return states, nil
}

// Forget removes the health of a deleted endpoint.
func (s *Store) Forget(ctx context.Context, endpointID string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := s.client.HDel(ctx, s.healthKey, endpointID, endpointID+graceSuffix).Err(); err != nil {
		return err
	}
	return s.client.HDel(ctx, s.failingKey(), endpointID).Err()
}

// Snapshot is every endpoint's entry, as Redis holds it.
type Snapshot map[string]string

// Snapshot reads all entries, so that they can be saved for a Redis that does not write to disk.
func (s *Store) Snapshot(ctx context.Context) (Snapshot, error) {
	return s.client.HGetAll(ctx, s.healthKey).Result()
}

// Restore puts a snapshot's entries back.
func (s *Store) Restore(ctx context.Context, snapshot Snapshot) error {
	if len(snapshot) == 0 {
		return nil
	}
	if err := s.client.HSet(ctx, s.healthKey, map[string]string(snapshot)).Err(); err != nil {
		return err
	}
	return s.indexFailing(ctx, snapshot)
}

// parseGrace reads the grace field that apply.lua keeps beside an entry. It ignores a field that belongs to an
// earlier run of failures, which is left behind when a release without grace periods resets the count.
func parseGrace(state *health.State, field string) {
	if field == "" {
		return
	}
	var failingSince, graceSince int64
	if _, err := fmt.Sscan(field, &failingSince, &graceSince); err == nil && state.Failures > 0 && failingSince == storage.ToMillis(state.FailingSince) {
		state.GraceSince = storage.FromMillis(graceSince)
	}
}

// parseState reads an entry as apply.lua writes it. An endpoint without an entry is healthy.
func parseState(entry string) (health.State, error) {
	if entry == "" {
		return health.State{}, nil
	}
	var numbers [5]int64
	rest := entry
	for i := range numbers {
		var field string
		var err error
		field, rest, _ = strings.Cut(rest, " ")
		if numbers[i], err = strconv.ParseInt(field, 10, 64); err != nil {
			return health.State{}, fmt.Errorf("unreadable health entry %q", entry)
		}
	}
	return health.State{
		DisabledState: endpoint.DisabledState{Epoch: numbers[0], DisabledAt: storage.FromMillis(numbers[4]), DisabledReason: endpoint.DisabledReason(rest)},
		Failures:      int(numbers[1]),
		FailingSince:  storage.FromMillis(numbers[2]),
		RetryAfterEnd: storage.FromMillis(numbers[3]),
	}, nil
}
