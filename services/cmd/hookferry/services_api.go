package main

import (
	"cmp"
	"context"
	"net"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/api"
	"github.com/hookferry/hookferry/services/console"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/portal"
)

// runAPI serves the API, the console and the portal, and runs the jobs.
func (n *node) runAPI(ctx context.Context, endpoints *endpointcache.Cache) error {
	operations, pages := n.control(endpoints), n.portal
	statusReader := operations.Overview.Status
	prometheus.MustRegister(statusReader)
	defer prometheus.Unregister(statusReader)
	if n.Mail.sender != nil {
		n.Mail.sender.Signature, n.Mail.sender.PortalURL = n.Portal.PortalName, n.Portal.PortalLoginURL
	}
	pages.Control, pages.Log = operations, n.log
	partnerPages := portal.Handler(pages)
	routes := api.Handler(api.Config{Control: operations, Status: statusReader, Tracer: n.tracer, Key: n.APIKey, Version: version, Log: n.log})
	private := http.NewServeMux()
	private.Handle("/", routes)
	private.Handle(portal.Prefix, partnerPages)
	private.Handle(console.Prefix, console.Handler(console.Config{
		Control: operations, Status: statusReader, URL: n.signIn.ConsoleURL, IdentityProvider: n.signIn.Provider, Log: n.log,
	}))

	group, ctx := errgroup.WithContext(storage.WithWorkload(ctx, storage.Jobs, ""))
	for _, job := range n.jobs(operations) {
		group.Go(func() error { return job(ctx) })
	}
	serve := func(listener net.Listener, handler http.Handler) {
		group.Go(func() error {
			return httpserver.Run(ctx, httpserver.Config{Listener: listener, Handler: handler, Drain: n.DrainTimeout, Log: n.log})
		})
	}
	serve(n.apiListener, private)
	if n.portalListener != nil {
		public := http.NewServeMux()
		public.Handle("/", partnerPages)
		public.Handle(api.PullPrefix, routes)
		serve(n.portalListener, public)
	}
	return group.Wait()
}

func (n *node) control(endpoints *endpointcache.Cache) *control.Operations {
	return control.New(control.Config{
		Kafka: n.kafka, Store: n.store, Redis: n.redis, Vault: n.vault, Profiles: n.file.Profiles, Guard: n.guard, Outbound: n.outbound,
		MaxEndpoints: n.Limits.MaxEndpoints, DefaultConcurrency: n.Limits.MaxConcurrency, MaxReadTime: n.Limits.MaxReadTime, EndpointKinds: n.EndpointKinds,
		Catalog: n.file.EventTypes, Versions: n.file.Versions, Tracer: n.tracer, PublicURL: cmp.Or(n.Portal.PublicURL, n.apiURL), Log: n.log,
		EndpointCache: endpoints, SignIn: n.signIn, Sources: n.file.Sources,
	})
}
