package sender

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// maxShapedParts is how many requests' bodies a turn makes at most.
const maxShapedParts = 2

var errNoBatches = errors.New("this kind of endpoint cannot take batches")

// batchTurn sends a turn's jobs in one request. It makes more only if the bodies exceed the limit, or if the receiver
// refuses the batch, which is then split.
type batchTurn struct {
	*sender
	turn
	// parts are the requests that are left to make, in order.
	parts [][]batchItem
	// halted has the keys of ordered jobs that did not arrive. Their later jobs wait again, with the others in unsent.
	halted map[*orderedKey]bool
	unsent []job
	// counted says that a refusal has counted against the endpoint.
	counted bool
}

type batchItem struct {
	job
	request outbound.Request
	bytes   int
}

func (s *sender) deliverBatch(ctx context.Context, t turn, jobs []job) outcome {
	b := &batchTurn{sender: s, turn: t, halted: map[*orderedKey]bool{}}
	result, err := b.run(ctx, jobs)
	for _, part := range b.parts {
		for _, item := range part {
			b.unsent = append(b.unsent, item.job)
		}
	}
	if err != nil {
		return s.handleOwnFault(ctx, t, b.unsent, err)
	}
	result.unsent = postponeAll(b.unsent)
	return result
}

func (b *batchTurn) run(ctx context.Context, jobs []job) (result outcome, err error) {
	destination, err := b.open(ctx, b.turn)
	batcher, takesBatches := destination.(outbound.Batcher)
	if !takesBatches {
		b.unsent = jobs
		return result, cmp.Or(err, errNoBatches)
	}
	shapingTook, err := b.shapeAll(ctx, batcher, jobs)
	for first, more := true, true; err == nil && more && len(b.parts) > 0; first = false {
		if b.dropHalted(); len(b.parts[0]) == 0 {
			b.parts = b.parts[1:]
			continue
		}
		if !first && !b.awaitGate(ctx) {
			break
		}
		var took time.Duration
		if more, took, err = b.sendPart(ctx, destination, batcher); err == nil {
			result = outcome{kind: attempted, took: took}
		}
	}
	result.took += shapingTook
	return result, err
}

// shapeAll makes the jobs' bodies, and divides them into parts that fit the batch's size limit.
func (b *batchTurn) shapeAll(ctx context.Context, batcher outbound.Batcher, jobs []job) (took time.Duration, err error) {
	defer clear(b.halted) // The jobs that are left come before those that failed.
	room := 0
	for i, j := range jobs {
		if b.halted[j.key] {
			b.unsent = append(b.unsent, j)
			continue
		}
		request, shapingTook, err := b.prepare(ctx, b.turn, j)
		if took += shapingTook; err != nil {
			b.unsent = append(b.unsent, jobs[i:]...)
			return took, err
		}
		if request.Delivery == nil {
			b.halt(j)
			continue
		}
		item := batchItem{j, request, batcher.SizeInBatch(request)}
		if item.bytes > room {
			if len(b.parts) == maxShapedParts {
				// The bodies are far larger than the payloads, for which the turn has its slots. The next turns take fewer.
				b.lanes.limitBatches(b.from, estimatedBytes(b.parts[0]))
				b.unsent = append(b.unsent, jobs[i:]...)
				break
			}
			b.parts, room = append(b.parts, make([]batchItem, 0, min(len(jobs)-i, 1+b.policy.batch.MaxBytes/item.bytes))), b.policy.batch.MaxBytes-1
		}
		last := &b.parts[len(b.parts)-1]
		*last, room = append(*last, item), room-item.bytes
	}
	return took, nil
}

// estimatedBytes is a part's size as nextBatch counts it, before any transform.
func estimatedBytes(part []batchItem) (bytes int) {
	for _, item := range part {
		bytes += item.size + envelopeBytes
	}
	return bytes
}

func (b *batchTurn) halt(j job) {
	if j.key != nil {
		b.halted[j.key] = true
	}
}

func (b *batchTurn) dropHalted() {
	b.parts[0] = slices.DeleteFunc(b.parts[0], func(item batchItem) bool {
		if b.halted[item.key] {
			b.unsent = append(b.unsent, item.job)
		}
		return b.halted[item.key]
	})
}

// awaitGate waits for the rate limit before a further request, and reports whether that may be made.
func (b *batchTurn) awaitGate(ctx context.Context) bool {
	// In steps, because a stop or a rebalance waits for the turn.
	for wait := b.lanes.reserveStart(b.from); wait > 0 && !b.from.owner.Leaving(); wait -= refreshInterval {
		if !background.Sleep(ctx, min(wait, refreshInterval)) {
			return false
		}
	}
	return !b.from.owner.Leaving() && !b.mayBeReplaced(b.turn) && b.lanes.stillOpen(b.turn)
}

// sendPart makes the first request that is left. more is false if the endpoint failed, so that the rest should pass the gate again.
func (b *batchTurn) sendPart(ctx context.Context, destination outbound.Destination, batcher outbound.Batcher) (more bool, took time.Duration, err error) {
	part := b.parts[0]
	requests := make([]outbound.Request, len(part))
	for i, item := range part {
		requests[i] = item.request
	}
	results, err := batcher.SendBatch(ctx, requests)
	if err != nil {
		return false, 0, err
	}
	first := results[0]
	status, took := int(first.Attempt.GetResponse().GetStatus()), duration(first)
	aboutEvents := first.Verdict != profile.Delivered && mayBeAboutAnEvent(status) && !b.policy.rules.DisableOn.Contains(status) && first.RetryAfter == 0
	if len(part) > 1 && aboutEvents && (status == http.StatusRequestEntityTooLarge || b.endsAny(part, first)) {
		if batchSplits.Inc(); status == http.StatusRequestEntityTooLarge {
			b.lanes.limitBatches(b.from, estimatedBytes(part)/2)
		}
		half := len(part) / 2
		b.parts = slices.Replace(b.parts, 0, 1, part[:half:half], part[half:])
		return true, took, nil
	}
	if !aboutEvents || !b.counted {
		if err := b.assessEndpoint(ctx, b.turn, part[0].delivery, destination, first); err != nil {
			return false, 0, err
		}
	}
	b.parts, b.counted = b.parts[1:], b.counted || aboutEvents
	for i, item := range part {
		if first.Verdict != profile.Delivered {
			b.halt(item.job)
		}
		b.writeOutcome(ctx, item.job, b.decide(ctx, b.turn, item.job, results[i]))
	}
	return first.Verdict == profile.Delivered || aboutEvents, took, nil
}

// mayBeAboutAnEvent reports whether a status is one with which receivers refuse what a request contains, rather than any request.
func mayBeAboutAnEvent(status int) bool {
	switch status {
	case http.StatusBadRequest, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return true
	}
	return false
}

// endsAny reports whether a failure would leave one of the deliveries without a retry.
func (b *batchTurn) endsAny(part []batchItem, failure delivery.Result) bool {
	return failure.Verdict != profile.Retry || slices.ContainsFunc(part, func(item batchItem) bool {
		_, mayRetry := b.policy.rules.DelayAfter(delivery.ScheduledAttempt(item.delivery))
		return !mayRetry
	})
}

// reserveStart takes the lane's next start under its rate limit, and returns how long it is until then.
func (s *scheduler) reserveStart(l *lane) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	start := latest(l.gate.nextStart, now)
	l.gate.nextStart = start.Add(l.gate.interval)
	return start.Sub(now)
}
