// Package partnerguide writes the Markdown page that tells a company's partners how to receive its webhooks.
// The page states only what is true for one profile and the operator's settings.
package partnerguide

import (
	"context"
	"embed"
	"fmt"
	"io"
	"text/template"
	"time"

	"github.com/hookferry/hookferry/examples/queues"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Config has the settings that change a statement in the guide.
type Config struct {
	Profile *profile.Profile
	// Company and LoginURL may be empty.
	Company, LoginURL string
	// DefaultUserAgent is sent if the profile sets none.
	DefaultUserAgent           string
	MaxParkedAge, LogRetention time.Duration
	Payloads                   deliverylog.PayloadRetention
	// Versions may be nil.
	Versions *version.List
	// Kinds are the kinds of endpoint that partners can create.
	Kinds []endpoint.Kind

	AllowsHTTP, HTTPSOnly, AllowsPrivateNetworks, SendsMail, HasEventTypes bool
}

//go:embed *.tmpl
var sources embed.FS

var guide = template.Must(template.Must(template.New("guide.md.tmpl").Funcs(template.FuncMap{
	"duration": formatDuration, "durations": formatDurations, "statuses": formatStatuses,
	"text": escapeText, "code": codeSpan, "link": autolink,
}).ParseFS(sources, "*")).ParseFS(queues.Consumers, "*"))

// Write prints the guide. It uses no network.
func Write(ctx context.Context, out io.Writer, config Config) error {
	request, err := sampleRequest(ctx, config)
	if err != nil {
		return fmt.Errorf("make the sample request: %w", err)
	}
	batch, err := sampleBatch(config)
	if err != nil {
		return fmt.Errorf("make the sample batch: %w", err)
	}
	return guide.Execute(out, page{Config: config, Request: request, Batch: batch})
}
