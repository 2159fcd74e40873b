// Package demo implements dev --demo. It creates sample tenants with receivers on loopback, publishes events slowly, and prints what
// happens to the deliveries of one tenant. That tenant shows the portal, and the others, the shops, show the console.
package demo

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
)

// These are the payload versions of versions.yaml.
const oldVersion, newVersion = "2025-06-01", "2026-03-01"

// Config is what the demo needs.
type Config struct {
	Control *control.Operations
	// Kafka takes the records that the API would refuse.
	Kafka *kafka.Writer
	// Program, APIURL and APIKey go into the commands that are printed.
	Program, APIURL, APIKey string
	Out                     io.Writer
	Log                     *slog.Logger
}

type demo struct {
	Config
	receivers    *receivers
	receiversURL string
	// endpointIDs maps a receiver's name to the portal tenant's endpoint, and shopEndpoints a shop to its endpoint.
	endpointIDs   map[string]string
	shopEndpoints map[string]*control.Endpoint
}

// Run runs the demo until ctx ends.
func Run(ctx context.Context, config Config) error {
	err := run(control.WithPrincipal(ctx, control.Principal{ID: "demo", Name: "--demo", Role: control.Operator}), config)
	if ctx.Err() != nil {
		return nil // Ctrl-C has interrupted a step.
	}
	return err
}

func run(ctx context.Context, config Config) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("start the demo's receivers: %w", err)
	}
	defer listener.Close()
	d := &demo{
		Config: config, receivers: &receivers{}, receiversURL: "http://" + listener.Addr().String(),
		endpointIDs: map[string]string{}, shopEndpoints: map[string]*control.Endpoint{},
	}
	if err := d.registerPortalTenant(ctx); err != nil {
		return fmt.Errorf("create the demo's endpoints: %w", err)
	}
	if err := d.registerShops(ctx); err != nil {
		return fmt.Errorf("create the demo's shops: %w", err)
	}
	_, portalURL, err := d.Control.Links.Create(ctx, tenant, control.LinkRequest{TTL: 24 * time.Hour})
	if err != nil {
		return fmt.Errorf("make the demo's portal link: %w", err)
	}
	reporter := &reporter{demo: d, startedAt: time.Now()}
	reporter.printIntro(portalURL)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return httpserver.Run(ctx, httpserver.Config{Listener: listener, Handler: d.receivers.handler(), Log: d.Log})
	})
	group.Go(func() error {
		d.publishPortalEvents(ctx)
		return nil
	})
	group.Go(func() error { return d.runShops(ctx) })
	background.Every(ctx, 250*time.Millisecond, reporter.printChanges)
	return group.Wait()
}

// findEndpoint returns the tenant's endpoint with this description from an earlier run, or nil.
func (d *demo) findEndpoint(ctx context.Context, tenant, description string) (*control.Endpoint, error) {
	existing, err := d.Control.Endpoints.Choices(ctx, tenant)
	if i := slices.IndexFunc(existing, func(e *control.Endpoint) bool { return e.Description == description }); i >= 0 {
		return existing[i], nil
	}
	return nil, err
}

// saveEndpoint updates the endpoint of an earlier run, whose receivers had another port, or else creates it.
func (d *demo) saveEndpoint(ctx context.Context, tenant string, settings control.Settings) (*control.Endpoint, error) {
	e, err := d.findEndpoint(ctx, tenant, *settings.Description)
	if err != nil {
		return nil, err
	}
	if e != nil {
		return d.Control.Endpoints.Update(ctx, tenant, e.ID, settings)
	}
	e, _, err = d.Control.Endpoints.Create(ctx, tenant, settings)
	return e, err
}

func (d *demo) hasVersions() bool {
	return slices.Equal(d.Control.EventTypes.Versions.Names(), []string{oldVersion, newVersion})
}

func (d *demo) offersPull() bool { return slices.Contains(d.Control.Endpoints.Kinds(), endpoint.Pull) }

//go:embed event_types.yaml
var eventTypes []byte

// Catalog describes the demo's events, for when the config file has no catalogue.
func Catalog() (*eventtype.Catalog, error) {
	section, err := setting.Parse("event_types.yaml", eventTypes)
	if err != nil {
		return nil, err
	}
	return eventtype.Read(section, nil)
}
