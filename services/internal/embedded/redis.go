package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/retry"
)

const (
	healthFile = "health.json"
	// saveInterval is how much of the failure counts a crash can lose.
	saveInterval = time.Second
	// expiryInterval is long, because each expiry visits every key.
	expiryInterval = 30 * time.Second
)

// Redis is a Redis server whose endpoint health outlives the process.
type Redis struct {
	Board *health.Board

	folder  *Folder
	server  *miniredis.Miniredis
	saved   health.Snapshot
	stop    context.CancelFunc
	keeping sync.WaitGroup
}

// StartRedis starts a server on loopback, with the health that the folder has kept.
func (f *Folder) StartRedis(ctx context.Context, prefix string, log *slog.Logger) (*Redis, error) {
	saved, err := readJSON[health.Snapshot](f, healthFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; delete the file to start the failure counts from 0", err)
	}
	r := &Redis{folder: f, server: miniredis.NewMiniRedis(), saved: saved}
	password := rand.Text()
	r.server.RequireAuth(password)
	if err := r.server.Start(); err != nil {
		return nil, fmt.Errorf("start the embedded Redis: %w", err)
	}
	if r.Board, err = health.Open("redis://:"+password+"@"+r.server.Addr(), prefix); err == nil {
		err = r.Board.Restore(ctx, saved)
	}
	if err != nil {
		r.server.Close()
		return nil, fmt.Errorf("fill the embedded Redis: %w", err)
	}

	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.keeping.Go(func() {
		retry.Every(ctx, expiryInterval, func(context.Context) { r.server.FastForward(expiryInterval) })
	})
	r.keeping.Go(func() {
		retry.Every(ctx, saveInterval, func(ctx context.Context) {
			if err := r.save(ctx); err != nil && ctx.Err() == nil {
				log.Warn("cannot save the failure counts; trying again", "error", err)
			}
		})
	})
	return r, nil
}

// Close saves the health and stops the server.
func (r *Redis) Close() error {
	r.stop()
	r.keeping.Wait()
	defer r.server.Close()
	return errors.Join(r.save(context.Background()), r.Board.Close())
}

func (r *Redis) save(ctx context.Context) error {
	current, err := r.Board.Snapshot(ctx)
	if err != nil || maps.Equal(current, r.saved) {
		return err
	}
	if err := writeJSON(r.folder, healthFile, current); err != nil {
		return err
	}
	r.saved = current
	return nil
}
