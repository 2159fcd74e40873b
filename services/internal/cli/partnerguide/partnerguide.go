// Package partnerguide writes the Markdown page that tells a company's partners how to receive its webhooks.
// The page states only what is true for one profile and the operator's settings.
package partnerguide

import (
	"context"
	"embed"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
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

// The consumers are copies of those in examples/queues. A test compares them.
//
//go:embed *.tmpl *.py
var sources embed.FS

var guide = template.Must(template.New("guide.md.tmpl").Funcs(template.FuncMap{
	"duration": formatDuration, "durations": formatDurations, "statuses": formatStatuses,
	"text": escapeText, "code": codeSpan, "link": autolink,
}).ParseFS(sources, "*"))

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

// page is the template's data.
type page struct {
	Config
	Request, Batch string
}

// Offers reports whether partners can create endpoints of the named kind.
func (p page) Offers(name string) bool {
	return slices.ContainsFunc(p.Kinds, func(kind endpoint.Kind) bool { return kind.String() == name })
}

// OffersQueues reports whether a message may wait for long between its signing and its verification.
func (p page) OffersQueues() bool { return p.Offers("sqs") || p.Offers("kafka") }

// Prefix is the header prefix, spelled as it is sent.
func (p page) Prefix() string { return http.CanonicalHeaderKey(p.Profile.HeaderPrefix) }

// VersionHeader is the name of the header that has the payload version.
func (p page) VersionHeader() string { return p.Prefix() + payload.VersionHeader }

// SendsDefaultUserAgent reports whether neither the profile nor its legacy signature sets User-Agent.
func (p page) SendsDefaultUserAgent() bool {
	legacy := p.Profile.CustomSignature
	return p.Profile.UserAgent == "" && (legacy == nil || !legacy.Sets("User-Agent"))
}

// HasGracePeriod is false if the endpoint is disabled before the three failures that would begin a grace period.
func (p page) HasGracePeriod() bool {
	return p.Profile.GracePeriod > 0 && !p.Profile.DisableAfter.Met(2, 0)
}

// listedTrials is how many trial times the page gives.
const listedTrials = 5

// Trials are the times of the first few trials that follow the immediate one, before the grace period ends.
func (p page) Trials() (times []time.Duration) {
	for at := profile.NextTrial(0); at < p.Profile.GracePeriod && len(times) < listedTrials; at = profile.NextTrial(at) {
		times = append(times, at)
	}
	return times
}

// HasMoreTrials reports whether further trials come between those and the end.
func (p page) HasMoreTrials() bool {
	times := p.Trials()
	return len(times) > 0 && profile.NextTrial(times[len(times)-1]) < p.Profile.GracePeriod
}

// formatDuration uses the largest unit that divides d: "80 seconds", "5 minutes", "0.25 seconds".
func formatDuration(d time.Duration) string {
	count, unit := d.Seconds(), "second"
	switch {
	case d%(24*time.Hour) == 0 && d > 24*time.Hour:
		count, unit = d.Hours()/24, "day"
	case d%time.Hour == 0:
		count, unit = d.Hours(), "hour"
	case d%time.Minute == 0:
		count, unit = d.Minutes(), "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return strconv.FormatFloat(count, 'g', 12, 64) + " " + unit
}

func formatDurations(all []time.Duration) string {
	words := make([]string, len(all))
	for i, d := range all {
		words[i] = formatDuration(d)
	}
	return joinWords(words, "and")
}

// RetriedStatuses leaves out those that disable the endpoint, because no retry is sent after them.
func (p page) RetriedStatuses() string {
	return joinWords(slices.DeleteFunc(strings.Fields(p.Profile.RetryOn.String()), func(word string) bool {
		code, _ := strconv.Atoi(word)
		return p.Profile.DisableOn.Contains(code) || strings.Contains(p.Profile.DisableOn.String(), word)
	}), "or")
}

func formatStatuses(set profile.StatusSet) string {
	return joinWords(strings.Fields(set.String()), "or")
}

// joinWords writes "a, b and c".
func joinWords(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>#&|~$:@]")

// escapeText puts the operator's text on one line, and keeps Markdown from reading it as markup.
func escapeText(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// codeSpan falls back to plain text for a header name with a backtick, which would end the span.
func codeSpan(text string) string {
	if strings.Contains(text, "`") {
		return escapeText(text)
	}
	return "`" + text + "`"
}

// autolink encodes the characters that a parsed URL's query can keep, and that would end the link.
func autolink(url string) string {
	return "<" + strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E").Replace(url) + ">"
}
