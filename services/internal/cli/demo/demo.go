// Package demo implements dev --demo. It creates a sample tenant with receivers on loopback and a pull endpoint,
// publishes events slowly, and prints what happens to each delivery.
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
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	tenant = "demo"
	// The first events come quickly, so that the dead receiver is disabled within half a minute.
	quickEvents, quickPause = 6, 2 * time.Second
	totalEvents, slowPause  = 180, 20 * time.Second

	// These are the payload versions of versions.yaml. The transform works only in the older, so an upgrade has something to warn of.
	oldVersion, newVersion = "2025-06-01", "2026-03-01"
	oldTransform           = `{"event": type, "at": occurred_at, "paid": data.total}`
)

// Config is what the demo needs.
type Config struct {
	Control *control.Operations
	// APIURL and APIKey go into the commands that are printed.
	APIURL, APIKey string
	Out            io.Writer
	Log            *slog.Logger
}

type demo struct {
	Config
	receiversURL string
	// endpointIDs maps a receiver's name to its endpoint.
	endpointIDs map[string]string
}

// Run runs the demo until ctx ends.
func Run(ctx context.Context, config Config) error {
	ctx = control.WithPrincipal(ctx, control.Principal{ID: "demo", Name: "--demo", Role: control.Operator})
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("start the demo's receivers: %w", err)
	}
	defer listener.Close()
	d := &demo{Config: config, receiversURL: "http://" + listener.Addr().String(), endpointIDs: map[string]string{}}
	if err := d.register(ctx); err != nil {
		return fmt.Errorf("create the demo's endpoints: %w", err)
	}
	_, portalURL, err := d.Control.Links.Create(ctx, tenant, control.LinkRequest{TTL: 24 * time.Hour})
	if err != nil {
		return fmt.Errorf("make the demo's portal link: %w", err)
	}
	reporter := &reporter{demo: d, startedAt: time.Now()}
	reporter.printIntro(portalURL)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return httpserver.Run(ctx, httpserver.Config{Listener: listener, Handler: newReceivers(), Log: d.Log})
	})
	group.Go(func() error { return d.publishEvents(ctx) })
	background.Every(ctx, 250*time.Millisecond, reporter.printChanges)
	return group.Wait()
}

// register points the endpoints of an earlier run at this run's receivers, and creates those that are missing.
func (d *demo) register(ctx context.Context) error {
	existing, err := d.Control.Endpoints.List(ctx, tenant, storage.Page{Limit: 250})
	if err != nil {
		return err
	}
	for _, e := range existing.Items {
		d.endpointIDs[e.Description] = e.ID
	}
	for _, name := range []string{pulled, ordered, dead, flaky, healthy} {
		settings := control.Settings{URL: new(d.receiversURL + "/" + name), Description: &name}
		switch {
		case name == healthy && d.hasVersions():
			settings.PayloadVersion, settings.Transform = new(oldVersion), new(oldTransform)
		case name == ordered:
			// That profile retries for days, so the key is still waiting when someone looks.
			settings.Ordered, settings.Profile = new(true), new("standard")
		case name == pulled && !slices.Contains(d.Control.Endpoints.Kinds(), endpoint.Pull):
			continue
		case name == pulled:
			settings.URL, settings.Kind = nil, new(endpoint.Pull.String())
		}
		var e *control.Endpoint
		if id, exists := d.endpointIDs[name]; exists {
			e, err = d.Control.Endpoints.Update(ctx, tenant, id, settings)
		} else {
			e, _, err = d.Control.Endpoints.Create(ctx, tenant, settings)
		}
		if err != nil {
			return err
		}
		d.endpointIDs[name] = e.ID
	}
	return nil
}

func (d *demo) hasVersions() bool {
	return slices.Equal(d.Control.EventTypes.Versions.Names(), []string{oldVersion, newVersion})
}

// nthEvent is in the newer payload version if there are the demo's two.
func nthEvent(n int, hasVersions bool) []byte {
	types := []string{"order.created", "order.paid", "order.shipped"}
	data := `"data":{"order":%[3]d,"total":%d.50,"currency":"EUR"}`
	if hasVersions {
		data = `"payload_version":"` + newVersion + `","data":{"order":"%[3]d","amount":{"value":%d.50,"currency":"EUR"}}`
	}
	return fmt.Appendf(nil, `{"tenant":%q,"type":%q,"search_keys":["%d"],"ordering_key":"order-%[3]d",`+data+"}", tenant, types[n%len(types)], 1001+n/len(types), 19+n/len(types))
}

func (d *demo) publishEvents(ctx context.Context) error {
	for n := range totalEvents {
		if _, err := d.Control.Events.Publish(ctx, nthEvent(n, d.hasVersions()), tenant); err != nil && ctx.Err() == nil {
			return fmt.Errorf("publish a demo event: %w", err)
		}
		pause := slowPause
		if n < quickEvents {
			pause = quickPause
		}
		if !background.Sleep(ctx, pause) {
			break
		}
	}
	return nil
}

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
