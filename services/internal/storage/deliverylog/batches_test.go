package deliverylog_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestEachDeliveryOfABatchKeepsItsOwnElementAndLosesItAlone(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		events := [][]*hookferryv1.LogEntry{answered("acme", Noon), answered("acme", Noon), shaped("acme")}
		// Each event's nth attempt is in batch n, and shares what the projector's decoder has it share.
		for n := 1; n < len(events[0]); n++ {
			first := events[0][n].GetDeliveries()[0].GetAttempt()
			for i, entries := range events {
				attempt := entries[n].GetDeliveries()[0].GetAttempt()
				attempt.Request.Headers, attempt.Response = first.GetRequest().GetHeaders(), first.GetResponse()
				attempt.Request.Batch = &hookferryv1.AttemptBatch{Id: fmt.Sprint("bat_", n), Size: 3, Index: int32(i), PayloadVersion: "v1"}
			}
		}
		Project(t, log, slices.Concat(events...)...)
		for _, entries := range events {
			requireAnswered(t, log, entries, false)
		}
		removePayloads(t, log, "acme", events[1][0].GetEventRef())
		for i, entries := range events {
			requireAnswered(t, log, entries, i == 1)
		}
	})
}
