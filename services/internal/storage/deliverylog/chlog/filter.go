package chlog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// A filter is applied twice. A state row that meets it makes its delivery a candidate. A newer state may be in a row that has not been
// merged with it, so all the rows of each candidate then decide.

var allStatuses = []delivery.Status{delivery.Pending, delivery.Skipped, delivery.Failed, delivery.Delivered}

// statusList is the statuses that a match can have, for IN.
func statusList(f deliverylog.Filter) string {
	// No delivery has the first, which keeps the list from being empty.
	accepted := []string{"255"}
	for _, status := range allStatuses {
		canBeMissed := status == delivery.Failed || status == delivery.Skipped
		if (len(f.Statuses) == 0 || slices.Contains(f.Statuses, status)) && (canBeMissed || !f.Missed) {
			accepted = append(accepted, strconv.Itoa(int(status)))
		}
	}
	return "(" + strings.Join(accepted, ", ") + ")"
}

// excludedFlags is the flags that no match has.
func excludedFlags(f deliverylog.Filter) int {
	switch {
	case f.Missed, f.NotReplayed && !f.WithCancelled:
		return settled
	case f.NotReplayed:
		return settled &^ wasCancelled
	}
	return 0
}

// isCandidate uses only the columns of the index named filters.
func isCandidate(args *clickhouse.Arguments, f deliverylog.Filter) string {
	return fmt.Sprintf("status IN %s AND bitAnd(flags, %d) = 0", statusList(f), excludedFlags(f)) +
		equalIfSet(args, "endpoint", f.EndpointID) + equalIfSet(args, "type", f.EventType)
}

// isMatch is for a query that groups rows by delivery. It is empty if every candidate matches.
func isMatch(args *clickhouse.Arguments, f deliverylog.Filter) string {
	var all []string
	add := func(wanted bool, format string, values ...any) {
		if wanted {
			all = append(all, fmt.Sprintf(format, values...))
		}
	}
	add(len(f.Statuses) > 0 || f.Missed, "%s IN %s", statusRank, statusList(f))
	add(excludedFlags(f) != 0, "bitAnd(groupBitOr(flags), %d) = 0", excludedFlags(f))
	add(f.NotReplayed && f.WithCancelled, "(bitAnd(groupBitOr(flags), %d) = 0 OR %s = %d)", wasCancelled, statusRank, delivery.Failed)
	add(!f.RetryAfter.IsZero(), "%s > 0 AND %s > %d", attemptsRank, dueRank, f.RetryAfter.UnixMilli())
	add(f.NoFilterErrors, "%s NOT IN (%d, %d)", reasonRank, delivery.FilterError, delivery.ConversionError)
	add(f.OnlyEndpointDisabled, "%s = %d", reasonRank, delivery.EndpointDisabled)
	if !f.ReplaysUntil.IsZero() {
		add(true, "(bitAnd(groupBitOr(flags), %d) = 0 OR id < %s)", isReplay, args.String(ids.Delivery.Floor(f.ReplaysUntil)))
	}
	return strings.Join(all, " AND ")
}

// isPending is for a query that groups rows by delivery.
var isPending = fmt.Sprintf("%s = %d", statusRank, delivery.Pending)
