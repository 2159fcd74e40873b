// Package validate shows what fan-out would make of sample records.
package validate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// Preview prints what a config file makes of records. Use it for one call of Sample or Live.
type Preview struct {
	Out    io.Writer
	File   config.File
	Reader *source.Reader
	// Timeout limits the wait for each schema, and for each topic's records.
	Timeout time.Duration

	events, skipped int
	deadLetters     []error
	reviews         map[*source.Source]*source.Review
}

// show prints what each source of the record's topic makes of it. place is the record's position, or "".
// It returns an error only if it could not find out.
func (p *Preview) show(ctx context.Context, record *kgo.Record, place string) error {
	for _, origin := range p.Reader.Origins(record) {
		where := origin.Topic + place
		if origin.Label != "" {
			where += ", for the source " + origin.Label
		}
		where = terminal.Escape(where)
		e, err := p.Reader.Read(record, origin)
		for missing := new(registry.Missing); errors.As(err, &missing); e, err = p.Reader.Read(record, origin) {
			if err := p.fetch(ctx, missing); err != nil {
				return err
			}
		}
		if skipped, ok := errors.AsType[source.Skipped](err); ok {
			p.skipped++
			fmt.Fprintf(p.Out, "\nOn %s, the record is skipped (%s): it is counted, and nothing is sent.\n", where, string(skipped))
			continue
		}
		if err == nil {
			p.review(origin.Source, p.Reader.Review(record, origin))
			e.OrderingKey = cmp.Or(e.GetOrderingKey(), origin.DefaultOrderingKey(record))
			err = p.showEvent(where, e)
		}
		if err == nil {
			p.events++
			continue
		}
		p.deadLetters = append(p.deadLetters, fmt.Errorf("on %s, the record would be a dead letter: %s", where, terminal.Escape(err.Error())))
	}
	return nil
}

// fetch does not try again, unlike fan-out, because a person is waiting.
func (p *Preview) fetch(ctx context.Context, missing *registry.Missing) error {
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	err := missing.Fetch(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the schema registry at %s did not answer within %s (--timeout)", p.File.Registry.URL(), p.Timeout)
	}
	if err != nil {
		return errors.New(terminal.Escape(err.Error()))
	}
	return nil
}

// showEvent returns the reason if the event would still become a dead letter.
func (p *Preview) showEvent(where string, e *hookferryv1.Event) error {
	if e.GetPayloadVersion() != "" && p.File.Versions == nil {
		p.warn("the event's payload_version is ignored, because the config file has no payload_versions.")
	}
	if err := p.File.Versions.Accept(e); err != nil {
		return err
	}
	e.PayloadVersion, _ = p.File.Versions.Resolve(e.GetPayloadVersion()) // Accept has checked it.
	fmt.Fprintf(p.Out, "\nOn %s, the record is this event:\n\n", where)
	describe(p.Out, e)
	if err := p.File.EventTypes.Validate(e); err != nil {
		return err
	}
	older, err := p.File.Versions.Older(e)
	for _, converted := range older {
		data := "the same"
		if !bytes.Equal(converted.GetData(), e.GetData()) {
			data = harmlessLines(converted.GetData())
		}
		fmt.Fprintf(p.Out, "\nIn version %s, its data is %s\n", converted.GetPayloadVersion(), data)
	}
	if err != nil {
		p.warn("deliveries in an older version would fail: " + err.Error())
	}
	fmt.Fprintf(p.Out, "\nThe catalogue of event types %s.\n", verdict(p.File.EventTypes, e))
	return nil
}

// review collects a source's warnings over all records. A path is unmatched only if it matched in none of them.
func (p *Preview) review(s *source.Source, review source.Review) {
	if p.reviews == nil {
		p.reviews = map[*source.Source]*source.Review{}
	}
	all, ok := p.reviews[s]
	if !ok {
		p.reviews[s] = &review
		return
	}
	all.Warnings = append(all.Warnings, review.Warnings...)
	all.Unmatched = slices.DeleteFunc(all.Unmatched, func(path string) bool { return !slices.Contains(review.Unmatched, path) })
}

func (p *Preview) printReviews() {
	for _, s := range p.Reader.Sources {
		review, ok := p.reviews[s]
		if !ok {
			continue
		}
		slices.Sort(review.Warnings)
		for _, warning := range slices.Compact(review.Warnings) {
			p.warn(fmt.Sprintf("in the source %s, %s", s, warning))
		}
		for _, path := range review.Unmatched {
			p.warn(fmt.Sprintf("in the source %s, omit's path %s matches nothing. A path starts inside data, and its names are case-sensitive.", s, path))
		}
	}
}

func (p *Preview) warn(text string) { Warn(p.Out, text) }

// Warn prints a warning, which does not change the exit status.
func Warn(out io.Writer, text string) { fmt.Fprintf(out, "\nWarning: %s\n", terminal.Escape(text)) }
