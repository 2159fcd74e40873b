package chlog

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// A sum would count a repeated entry twice. So a tally row lists attempts, each packed into a number, and totals are taken over the
// distinct numbers of an endpoint's minute. From the top, a number has the millisecond within the minute, whether the attempt delivered,
// its duration, and a hash of the delivery's id and the attempt's number.
const (
	hashBits       = 25
	durationBits   = 22
	maxDuration    = 1<<durationBits - 1
	deliveredShift = hashBits + durationBits
	offsetShift    = deliveredShift + 1
)

type tallyKey struct {
	endpointID string
	minute     int64
}

type tally struct {
	attempts      []uint64
	filterErrorID string
}

func (p *projection) tallyAt(endpointID string, at time.Time) *tally {
	key := tallyKey{endpointID, at.Truncate(time.Minute).Unix()}
	if p.tallies[key] == nil {
		p.tallies[key] = &tally{}
	}
	return p.tallies[key]
}

func (p *projection) count(state *hookferryv1.DeliveryState) {
	if delivery.IsExpressionError(state.GetReason()) && !state.GetTest() {
		createdAt, _ := ids.Delivery.Time(state.GetId())
		t := p.tallyAt(state.GetEndpointId(), createdAt)
		t.filterErrorID = max(t.filterErrorID, state.GetId())
	}
	attempt := state.GetAttempt()
	if attempt == nil || state.GetTest() {
		return
	}
	at := attempt.GetStartedAt().AsTime()
	t := p.tallyAt(state.GetEndpointId(), at)
	t.attempts = append(t.attempts, uint64(at.Sub(at.Truncate(time.Minute)).Milliseconds())<<offsetShift|
		uint64(bit(state.GetStatus() == delivery.Delivered))<<deliveredShift|
		uint64(min(max(attempt.GetDurationMs(), 0), maxDuration))<<hashBits|
		(hashOf(state.GetId())+uint64(attempt.GetNumber()))&(1<<hashBits-1))
}

func (p *projection) addTallies() {
	for key, t := range p.tallies {
		// Only rows with the same content may replace each other.
		content := hashOf(t.filterErrorID)
		for _, attempt := range t.attempts {
			content = (content ^ attempt ^ content>>29) * 0x9e3779b97f4a7c15
		}
		minute := time.Unix(key.minute, 0)
		p.add(row{
			rowKey: rowKey{tallyRow, key.endpointID, minuteBucket(minute), strconv.FormatUint(content, 36), 0},
			day:    dayOf(minute), ref: t.filterErrorID, attempts: t.attempts,
		})
	}
}

func hashOf(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}

// minuteBucket is Unix seconds, padded so that they sort as text.
func minuteBucket(at time.Time) string { return fmt.Sprintf("%012d", max(0, at.Unix())) }

// tallied selects, as rows of the table "rollups", the totals of the minutes that have a tally row which meets a condition.
func tallied(condition string) string {
	return fmt.Sprintf(`SELECT toInt64(60) AS span, scope AS endpoint, toInt64(bucket) * 1000 AS start,
			toInt64(length(arrayFilter(a -> bitTest(a, %[2]d), distinct_attempts) AS good)) AS delivered,
			toInt64(length(arrayFilter(a -> NOT bitTest(a, %[2]d), distinct_attempts) AS bad)) AS failed,
			toInt64(arraySum(arrayMap(a -> bitAnd(bitShiftRight(a, %[3]d), %[4]d), distinct_attempts) AS durations)) AS duration,
			toInt64(arrayMax(durations)) AS max_duration,
			if(empty(good), 0, start + toInt64(bitShiftRight(arrayMax(good), %[5]d))) AS delivered_at,
			if(empty(bad), 0, start + toInt64(bitShiftRight(arrayMax(bad), %[5]d))) AS failed_at,
			filter_error_id, length(distinct_attempts) + filter_errors AS version
		FROM (SELECT scope, bucket, groupUniqArrayArray(attempts) AS distinct_attempts, max(ref) AS filter_error_id, uniqExactIf(ref, ref != '') AS filter_errors
			FROM log WHERE kind = 'tally' AND (day, scope, bucket) IN (SELECT day, scope, bucket FROM log WHERE kind = 'tally' AND %[1]s)
			GROUP BY scope, bucket)`, condition, deliveredShift, hashBits, maxDuration, offsetShift)
}
