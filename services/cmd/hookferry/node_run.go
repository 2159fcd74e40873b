package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
	"github.com/hookferry/hookferry/services/internal/platform/ops"
	"github.com/hookferry/hookferry/services/internal/platform/tuning"
)

// task is a part of the process. It returns when ctx ends or its work is done; an error stops the process.
type task func(ctx context.Context) error

// run runs the services and the extra tasks until ctx ends or one of them fails.
func (n *node) run(ctx context.Context, extras ...task) error {
	if schemas := n.registry(); schemas != nil {
		if err := schemas.Open(); err != nil {
			return err
		}
	}
	opsListener, err := listen(ctx, "ops-listen", n.OpsListen)
	if err != nil {
		return err
	}
	defer opsListener.Close()
	if n.runs(apiService) {
		if n.apiListener, err = listen(ctx, "listen", n.Listen); err != nil {
			return err
		}
		defer n.apiListener.Close()
		n.apiURL = urlOf(n.apiListener)
		n.signIn.ConsoleURL = cmp.Or(n.signIn.ConsoleURL, n.apiURL)
	}
	if n.runs(apiService) && n.Portal.PortalListen != "" {
		if n.portalListener, err = listen(ctx, "portal-listen", n.Portal.PortalListen); err != nil {
			return err
		}
		defer n.portalListener.Close()
		n.Portal.PublicURL = cmp.Or(n.Portal.PublicURL, urlOf(n.portalListener))
	}
	if n.kafka, err = kafka.NewWriter(n.cluster(n.layout, n.log)); err != nil {
		return err
	}
	defer n.kafka.Close()
	defer n.tracer.Close()
	n.outbound = n.connectors()

	// Health probes are served until the last service has drained.
	var status ops.Status
	probeCtx, stopProbes := context.WithCancel(context.WithoutCancel(ctx))
	process, ctx := errgroup.WithContext(ctx)
	process.Go(func() error {
		return httpserver.Run(probeCtx, httpserver.Config{Listener: opsListener, Handler: status.Handler(n.Pprof), Log: n.log})
	})
	process.Go(func() error {
		defer stopProbes()
		if err := n.prepare(ctx); err != nil {
			return err
		}
		logTasks, err := n.joinLog(ctx)
		if err != nil {
			return err
		}
		status.SetReady(true)
		n.log.Info("started", "version", version, "services", n.services,
			"api", n.apiURL, "ops", urlOf(opsListener), "kafka", n.brokers)
		return n.runTasks(ctx, &status, slices.Concat(n.serviceTasks(), logTasks, extras))
	})
	if err := process.Wait(); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	n.log.Info("stopped")
	return nil
}

func (n *node) runTasks(ctx context.Context, status *ops.Status, tasks []task) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, run := range tasks {
		group.Go(func() error { return run(ctx) })
	}
	tuning.Run(ctx)
	<-ctx.Done()
	status.SetReady(false)
	n.log.Info("stopping; work under way may finish", "within", n.DrainTimeout.String())
	return group.Wait()
}
