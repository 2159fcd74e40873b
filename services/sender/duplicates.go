package sender

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// A lookup holds up its whole poll, and so every tenant. Slow ones may therefore take only a share of the time.
const (
	slowLookup = 50 * time.Millisecond
	// lookupShare lets them take a tenth.
	lookupShare = 10
	// lookupCredit is how much quiet time counts towards that share, so that one slow lookup does not cost the next.
	lookupCredit = 5 * time.Second
)

// dropSuperseded drops each retry that the delivery log shows to be needless. A retry that was brought forward stays in its delay topic,
// perhaps for days, and Redis may lose the claim that would drop it. A poll without retries costs no query.
func (s *sender) dropSuperseded(ctx context.Context, jobs []job) []job {
	logged := s.loggedRetries(ctx, jobs)
	if len(logged) == 0 {
		return jobs
	}
	return slices.DeleteFunc(jobs, func(j job) bool {
		superseded := j.isRetry() && delivery.Superseded(j.delivery, logged[j.delivery.GetId()])
		if superseded {
			j.task.Done()
		}
		return superseded
	})
}

// loggedRetries returns the retries' states by id. Without the log it returns none, which leaves the decision to the claims.
func (s *sender) loggedRetries(ctx context.Context, jobs []job) map[string]*hookferryv1.DeliveryState {
	var deliveryIDs []string
	for _, j := range jobs {
		if j.isRetry() {
			deliveryIDs = append(deliveryIDs, j.delivery.GetId())
		}
	}
	if len(deliveryIDs) == 0 || s.endpoints.storeDown.Load() || time.Now().Before(s.noLookupsUntil) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	began := time.Now()
	states, _ := s.DeliveryLog.States(ctx, deliveryIDs) // endpointView reports a database that is down.
	if took := time.Since(began); took > slowLookup {
		s.noLookupsUntil = latest(s.noLookupsUntil, began.Add(-lookupCredit)).Add(lookupShare * took)
	}
	logged := make(map[string]*hookferryv1.DeliveryState, len(states))
	for _, state := range states {
		logged[state.GetId()] = state
	}
	return logged
}

// dropDuplicates drops each retry that another record has already claimed in Redis. A crash between producing a retry and
// committing the offset leaves such a duplicate.
func (s *sender) dropDuplicates(ctx context.Context, jobs []job) []job {
	var retries []job
	kept := jobs[:0]
	var claims []redis.Claim
	for _, j := range jobs {
		if !j.isRetry() {
			kept = append(kept, j)
			continue
		}
		retries = append(retries, j)
		claims = append(claims, redis.Claim{
			Attempt: attemptOf(j.delivery), Partition: j.owner.Partition(), Offset: j.offset, Delay: s.endpoints.delayBefore(j.delivery),
		})
	}
	for i, granted := range s.endpoints.health.Claim(ctx, claims) {
		if granted {
			kept = append(kept, retries[i])
		} else {
			retries[i].task.Done()
		}
	}
	return kept
}

func attemptOf(d *hookferryv1.Delivery) redis.Attempt {
	return redis.Attempt{DeliveryID: d.GetId(), Number: d.GetAttempt()}
}
