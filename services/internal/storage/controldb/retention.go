package controldb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	day            = 24 * time.Hour
	auditRetention = 400 * day
)

// Expire removes expired portal links, old audit entries, and the dead letters and finished jobs from before cutoff.
func (t *Tables) Expire(ctx context.Context, now, cutoff time.Time) error {
	deadLetters := fmt.Sprintf(`DELETE FROM dead_letters WHERE id < $1 AND id IN (
		SELECT id FROM dead_letters aged WHERE id < $1 ORDER BY id LIMIT %d%s)`, sqldb.ChunkRows, t.db.SkipLocked("aged"))
	return errors.Join(
		t.db.ChangeInChunks(ctx, deadLetters, ids.Ref.Floor(cutoff)),
		t.db.ChangeInChunks(ctx, `DELETE FROM portal_links WHERE expires_at < $1`, now.UnixMilli()),
		t.db.ChangeInChunks(ctx, `DELETE FROM recoveries WHERE finished_at BETWEEN 1 AND $1`, cutoff.UnixMilli()),
		t.db.ChangeInChunks(ctx, `DELETE FROM repairs WHERE finished_at BETWEEN 1 AND $1`, cutoff.UnixMilli()),
		t.db.ChangeInChunks(ctx, `DELETE FROM audit WHERE id < $1`, ids.Audit.Floor(now.Add(-auditRetention))),
	)
}
