package controldb

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// ForgetGroups leaves the rows as an earlier release stores them.
func (s *DeadLetters) ForgetGroups(ctx context.Context) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET group_id = ''`)
}
