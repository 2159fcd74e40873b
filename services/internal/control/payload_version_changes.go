package control

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// TypeChange is how one event type differs between two payload versions.
type TypeChange struct {
	// Type is a name, or a pattern such as order.* for converted types that the catalogue does not list.
	Type string
	// Before and After are the examples. Without both, the type is converted but Fields is empty.
	Before, After []byte
	Fields        []version.Change
	// FilterProblem and TransformProblem say what goes wrong with an endpoint's own in the other version.
	FilterProblem, TransformProblem string
}

func (t TypeChange) hasExamples() bool { return len(t.Before) > 0 && len(t.After) > 0 }

func byType(a, b TypeChange) int { return cmp.Compare(a.Type, b.Type) }

// VersionTrial is a move to another payload version that need not be saved.
type VersionTrial struct {
	// An empty To means the newest.
	To string
	// Filter and Transform, unless they are nil, would be saved with the move.
	Filter, Transform *string
	// UseLog lets the endpoint's latest events stand in for examples that the catalogue lacks.
	UseLog bool
}

// VersionChange is what an endpoint would get if it moved to another payload version.
type VersionChange struct {
	From, To string
	// Types has the subscribed types that differ, by name.
	Types []TypeChange
}

// Changes lists, by name, the tenant's types that differ between two versions. Either may be the older.
func (et *EventTypes) Changes(tenant, from, to string) (changes []TypeChange, err error) {
	if from, err = et.versionOrNewest("from", from); err != nil {
		return nil, err
	}
	if to, err = et.versionOrNewest("to", to); err != nil {
		return nil, err
	}
	steps := et.Versions.Between(from, to)
	for _, t := range et.Catalog.For(tenant) {
		change := TypeChange{Type: t.Name, Before: t.In(from).Example, After: t.In(to).Example}
		if change.hasExamples() {
			change.Fields = version.Compare(change.Before, change.After)
		}
		if slices.ContainsFunc(steps, func(v *version.Version) bool { return v.Converts(t.Name) }) {
			changes = append(changes, change)
		}
	}
	for _, v := range steps {
		for _, c := range v.Conversions {
			if !c.KeepsData() && !et.Catalog.Lists(c.Type) && et.Catalog.Allows(tenant, c.Type) {
				changes = append(changes, TypeChange{Type: c.Type})
			}
		}
	}
	slices.SortFunc(changes, byType)
	return slices.CompactFunc(changes, func(a, b TypeChange) bool { return a.Type == b.Type }), checkTenant(tenant)
}

// VersionChange says what would change for an endpoint in another payload version, and changes nothing.
func (ds *Deliveries) VersionChange(ctx context.Context, tenant, endpointID string, trial VersionTrial) (change VersionChange, err error) {
	e, err := ds.endpoints.load(ctx, tenant, endpointID)
	if err != nil {
		return change, err
	}
	change.From, change.To = ds.endpoints.payloadVersionOf(e), cmp.Or(trial.To, ds.eventTypes.Versions.Newest())
	if change.Types, err = ds.eventTypes.Changes(tenant, change.From, change.To); err != nil {
		return change, err
	}
	change.Types = slices.DeleteFunc(change.Types, func(t TypeChange) bool { return !mayReceive(e.EventTypes, t.Type) })
	var logged []*hookferryv1.Event
	if trial.UseLog {
		if logged, err = ds.loggedExamples(ctx, e, change.Types); err != nil {
			return change, err
		}
	}
	for _, event := range logged {
		if err := ds.pace(ctx, tenant, func() { change.addExample(ds.eventTypes.Versions, event) }); err != nil {
			return change, err
		}
	}
	check := moveCheck{
		saved: expressions{e.Filter, e.Transform},
		moved: expressions{cleanExpression(*cmp.Or(trial.Filter, &e.Filter)), cleanExpression(*cmp.Or(trial.Transform, &e.Transform))},
	}
	for i := range change.Types {
		if t := &change.Types[i]; t.hasExamples() && check.moved != (expressions{}) && err == nil {
			err = ds.pace(ctx, tenant, func() { t.FilterProblem, t.TransformProblem = check.problemsWith(*t) })
		}
	}
	return change, err
}

// mayReceive reports whether a subscription covers a type, or may cover some type of a pattern that ends in *.
func mayReceive(subscription endpoint.Subscription, name string) bool {
	prefix, isPattern := strings.CutSuffix(name, "*")
	return subscription.Matches(name) || isPattern && slices.ContainsFunc(subscription, func(pattern string) bool {
		start, _, hasStar := strings.Cut(pattern, "*")
		return strings.HasPrefix(start, prefix) || hasStar && strings.HasPrefix(prefix, start)
	})
}
