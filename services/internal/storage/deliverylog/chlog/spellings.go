package chlog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

func (l *Log) Spellings(ctx context.Context, kind ids.Kind, typed string) ([]string, error) {
	starts := kind.PrefixesInAnyCase(typed)
	if len(starts) == 0 {
		return nil, nil
	}
	var args clickhouse.Arguments
	lowered := args.String(strings.ToLower(typed))
	if kind == ids.Event {
		query := fmt.Sprintf("SELECT DISTINCT scope FROM log WHERE kind = 'event_id' AND %s AND lower(scope) = %s", scopeStartsWith(&args, starts), lowered)
		return clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, query, args)
	}
	// Most spellings name a day that the log does not have.
	var bounds []string
	for _, start := range starts {
		padding := len(typed) - len(start)
		bounds = append(bounds, start+strings.Repeat("0", padding), start+strings.Repeat("z", padding))
	}
	query := fmt.Sprintf(`SELECT DISTINCT id FROM log WHERE kind = 'delivery' AND %[1]s AND lower(id) = %[2]s
		AND (scope, bucket) IN (SELECT bucket, scope FROM log WHERE kind = 'owner' AND %[1]s AND %[3]s AND lower(scope) = %[4]s)`,
		onDaysOf(bounds), lowered, scopeStartsWith(&args, slices.Compact(mapped(starts, deliveryStamp))), args.String(deliveryStamp(strings.ToLower(typed))))
	return clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, query, args)
}

func scopeStartsWith(args *clickhouse.Arguments, starts []string) string {
	return "(" + strings.Join(mapped(starts, func(start string) string {
		return fmt.Sprintf("scope BETWEEN %s AND %s", args.String(start), args.String(start+storage.AfterAllIDs))
	}), " OR ") + ")"
}
