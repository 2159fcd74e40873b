package portal

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

// maxTypeHints keeps a long subscription from filling the page.
const maxTypeHints = 3

// typeHints points out the subscribed types that match nothing known. Without a catalogue, such a type may only not have happened yet.
func (req *request) typeHints(patterns []string) ([]string, error) {
	var listed []string
	for _, t := range req.catalogue() {
		listed = append(listed, t.Name)
	}
	if len(listed) == 0 || len(hintsFor(patterns, listed)) == 0 {
		return nil, nil
	}
	known, complete, err := req.knownTypes()
	if !complete {
		return nil, err
	}
	return hintsFor(patterns, known), nil
}

// knownTypes lists the types that the tenant can subscribe to. While the log is unavailable, it has only those of the catalogue.
func (req *request) knownTypes() (known []string, complete bool, err error) {
	complete, err = req.Control.ReadOptional(req.ctx, req.link.Tenant, func(ctx context.Context) (err error) {
		known, err = req.Control.EventTypes.Subscribable(ctx, req.link.Tenant)
		return err
	})
	return known, complete, err
}

func hintsFor(patterns, known []string) (hints []string) {
	for _, pattern := range patterns {
		if len(hints) == maxTypeHints || slices.ContainsFunc(known, endpoint.Subscription{pattern}.Matches) {
			continue
		}
		hint := fmt.Sprintf("%.64q matches no event type in the catalogue, so it may bring no events.", pattern)
		if meant := eventtype.Closest(pattern, known, 3); meant != "" {
			hint += fmt.Sprintf(" Did you mean %q?", meant)
		}
		hints = append(hints, hint)
	}
	return hints
}
