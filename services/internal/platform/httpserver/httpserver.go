// Package httpserver serves HTTP for as long as a context lasts.
package httpserver

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

const (
	// ReadTimeout is how long a client may take to send a whole request.
	ReadTimeout = 15 * time.Second
	// maxConnections bounds the memory of idle and half-sent requests. Further clients wait to be accepted.
	maxConnections = 4096
)

// Config describes one server.
type Config struct {
	Listener net.Listener
	Handler  http.Handler
	// Drain is how long requests under way may go on after a stop.
	Drain time.Duration
	Log   *slog.Logger
}

// Run serves until ctx ends, and closes the listener.
func Run(ctx context.Context, config Config) error {
	server := &http.Server{
		Handler:           config.Handler,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       ReadTimeout,
		// The Test operation responds only after its attempt, and a profile's timeout may be ten minutes.
		WriteTimeout:   11 * time.Minute,
		MaxHeaderBytes: 16 << 10,
		// Longer than load balancers keep a connection, so that they are the ones to close it.
		IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(config.Listener, maxConnections)) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve %s: %w", config.Listener.Addr(), err)
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), config.Drain)
	defer cancel()
	if server.Shutdown(draining) != nil {
		return server.Close()
	}
	return nil
}
