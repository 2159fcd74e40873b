package sqldb

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// Spellings lists the ids in an indexed column that equal typed in some case.
func Spellings(ctx context.Context, db Querier, table, column string, kind ids.Kind, typed string) ([]string, error) {
	var args Arguments
	var ranges []string
	for _, start := range kind.PrefixesInAnyCase(typed) {
		ranges = append(ranges, fmt.Sprintf("(CAST(%s AS text), CAST(%s AS text))", args.Bind(start), args.Bind(start+storage.AfterAllIDs)))
	}
	if len(ranges) == 0 {
		return nil, nil
	}
	// The ORDER BY keeps the planner to the index. Ids are too random for one range to have two spellings.
	query := fmt.Sprintf(`SELECT id FROM (SELECT (SELECT t.%[2]s FROM %[1]s t WHERE t.%[2]s >= r.column1 AND t.%[2]s < r.column2
		AND lower(t.%[2]s) = %[3]s ORDER BY t.%[2]s LIMIT 1) AS id FROM (VALUES %[4]s) AS r) AS found WHERE id IS NOT NULL`,
		table, column, args.Bind(strings.ToLower(typed)), strings.Join(ranges, ", "))
	return QueryAll(ctx, db, ScanValue[string], query, args...)
}
