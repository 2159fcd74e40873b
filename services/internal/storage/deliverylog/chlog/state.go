package chlog

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// A delivery has a row in slot 0 for its state, a row for each attempt, and a row for each replay or cancellation. If the first attempt
// delivers, as most do, it is kept in the state row, which nothing can outrank.
const stateSlot, firstAttemptSlot = 0, 1 << 30

func attemptSlot(state *hookferryv1.DeliveryState) uint32 {
	return firstAttemptSlot | uint32(state.GetAttempt().GetNumber())<<3>>2 | uint32(bit(state.GetStatus() == delivery.Delivered))
}

// requestSlot is for a second row of an attempt, which has the request's whole body too. Lists do not read it.
func requestSlot(state *hookferryv1.DeliveryState) uint32 {
	return attemptSlot(state) - firstAttemptSlot
}

func markSlot(replayedBy string) uint32 { return 1<<31 | crc32.ChecksumIEEE([]byte(replayedBy)) }

func deliveredAtOnce(state *hookferryv1.DeliveryState) bool {
	return state.GetStatus() == delivery.Delivered && state.GetAttempt().GetNumber() == 1
}

// A delivery has a flag if any of its rows does.
const (
	isReplay = 1 << iota
	hasReplay
	isTest
	wasCancelled

	// settled is the flags of a delivery that no recovery sends.
	settled = hasReplay | isTest | wasCancelled
)

func flagsOf(state *hookferryv1.DeliveryState) uint8 {
	return uint8(bit(state.GetReplayOf() != "")*isReplay | bit(state.GetReplayedBy() != "")*hasReplay |
		bit(state.GetTest())*isTest | bit(state.GetReason() == delivery.Cancelled)*wasCancelled)
}

// rankField is a part of a delivery row's version, which packs the state in its order of precedence.
type rankField struct{ shift, bits int }

var (
	statusRank   = rankField{61, 3}
	atOnceRank   = rankField{60, 1}
	attemptsRank = rankField{49, 11}
	reasonRank   = rankField{44, 5}
	dueRank      = rankField{1, 43}
	replayedRank = rankField{0, 1}
)

func (f rankField) pack(value int64) uint64 {
	return uint64(min(max(value, 0), 1<<f.bits-1)) << f.shift
}

// String is the field of the state that holds, in a query that groups rows by delivery.
func (f rankField) String() string {
	return fmt.Sprintf("bitAnd(bitShiftRight(max(version), %d), %d)", f.shift, uint64(1)<<f.bits-1)
}

func rankOf(state *hookferryv1.DeliveryState) uint64 {
	return statusRank.pack(int64(state.GetStatus())) | atOnceRank.pack(bit(deliveredAtOnce(state))) |
		attemptsRank.pack(int64(state.GetAttemptCount())) | reasonRank.pack(int64(state.GetReason())) |
		dueRank.pack(dueAt(state)) | replayedRank.pack(bit(state.GetReplayedBy() != ""))
}

func compareStates(a, b *hookferryv1.DeliveryState) int {
	return cmp.Or(cmp.Compare(a.GetStatus(), b.GetStatus()), cmp.Compare(a.GetAttemptCount(), b.GetAttemptCount()),
		cmp.Compare(a.GetReason(), b.GetReason()), cmp.Compare(dueAt(a), dueAt(b)))
}

func dueAt(state *hookferryv1.DeliveryState) int64 {
	return state.GetNextAttemptAt().AsTime().UnixMilli()
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// splitState returns two messages that merge into the state, less the ids that its row has in columns. The second has what is removed
// with the payload, or is nil. Neither copies more than the top of the state. The attempt and its request's body are left out unless given.
func splitState(state *hookferryv1.DeliveryState, attempt *hookferryv1.Attempt, requestBody []byte) (meta, body proto.Message) {
	rest := &hookferryv1.DeliveryState{
		Status: state.GetStatus(), Reason: state.GetReason(), AttemptCount: state.GetAttemptCount(),
		Test: state.GetTest(), ReplayOf: state.GetReplayOf(), ReplayedBy: state.GetReplayedBy(),
	}
	if state.GetNextAttemptAt() != nil {
		// To the millisecond, like the other engines and like the end of a Retry-After, with which the portal compares it.
		rest.NextAttemptAt = timestamppb.New(time.UnixMilli(dueAt(state)))
	}
	var bodies *hookferryv1.Attempt
	if attempt != nil {
		rest.Attempt, bodies = deliverylog.WithoutBodies(attempt), bodiesOf(attempt, requestBody)
	}
	if bodies == nil && state.GetError() == "" {
		return rest, nil
	}
	return rest, &hookferryv1.DeliveryState{Attempt: bodies, Error: state.GetError()}
}

// bodiesOf returns nil if there are none.
func bodiesOf(attempt *hookferryv1.Attempt, requestBody []byte) *hookferryv1.Attempt {
	var bodies hookferryv1.Attempt
	if r := attempt.GetRequest(); len(r.GetBodyPrefix())+len(r.GetBodySuffix())+len(requestBody) > 0 {
		bodies.Request = &hookferryv1.AttemptRequest{BodyPrefix: r.GetBodyPrefix(), BodySuffix: r.GetBodySuffix(), Body: requestBody}
	}
	if text := attempt.GetResponse().GetBody(); text != "" {
		bodies.Response = &hookferryv1.AttemptResponse{Body: text}
	}
	if bodies.Request == nil && bodies.Response == nil {
		return nil
	}
	return &bodies
}
