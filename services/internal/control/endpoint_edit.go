package control

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// Versions has, by a setting's name, a text that changes with the setting's value and reveals nothing of it.
type Versions map[string]string

// StaleError means that nothing was done, because settings have changed since the caller saw them.
type StaleError struct {
	Fields []string
	// Current is the endpoint as it is stored, without its failure count and backlog.
	Current *Endpoint
}

func (e *StaleError) Error() string { return "changed meanwhile: " + strings.Join(e.Fields, ", ") }

// UnreadableVersion is the version of credentials that cannot be decrypted.
const UnreadableVersion = "unreadable"

// Versions returns the versions of the settings that e shows.
func (es *Endpoints) Versions(e *Endpoint) Versions { return es.versionsOf(e.Endpoint) }

func (es *Endpoints) versionsOf(e *endpoint.Endpoint) Versions {
	creds, err := es.open(e)
	// Copied, so that nil and empty have one version.
	types, headers := slices.Sorted(slices.Values(e.EventTypes)), maps.Collect(maps.All(creds.Headers))
	versions := Settings{
		URL: &creds.URL, EventTypes: &types, Description: &e.Description, Headers: &headers, Secret: &creds.Secret,
		MaxConcurrency: &e.MaxConcurrency, RateLimit: &e.RateLimit, Filter: &e.Filter, ContactEmail: &e.ContactEmail,
		PayloadVersion: new(es.payloadVersionOf(e)), Transform: &e.Transform, Ordered: &e.Ordered,
	}.digests()
	versions["batch"], versions["oauth2"], versions["tls"] = digestOf(e.Batch), digestOf(creds.OAuth2), digestOf(creds.TLS)
	versions["sqs"], versions["kafka"], versions["pull_token"] = digestOf(creds.SQS), digestOf(creds.Kafka), digestOf(creds.PullToken)
	for name, digest := range versions {
		versions[name] = es.vault.Fingerprint(e.ID + name + digest)
	}
	if err != nil {
		for _, name := range []string{"url", "headers", "secret", "oauth2", "tls", "sqs", "kafka", "pull_token"} {
			versions[name] = UnreadableVersion
		}
	}
	return versions
}

// differingFrom lists the settings of v that have another version in other.
func (v Versions) differingFrom(other Versions) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(name string) bool { return v[name] == other[name] })
}

// Edit is a change that a person made in a form, which may have been open for long.
type Edit struct {
	Settings
	// Seen has the versions that the changed settings had in the form.
	Seen Versions
	// DryRun only looks for errors.
	DryRun bool
}

// Edit is Update, unless that would overwrite a value that the person has not seen. Its error has both the StaleError and the FieldErrors.
func (es *Endpoints) Edit(ctx context.Context, tenant, id string, edit Edit) error {
	ctx = context.WithValue(ctx, preconditionKey{}, precondition{seen: edit.Seen, overwrites: true, dryRun: edit.DryRun})
	if _, err := es.Update(ctx, tenant, id, edit.Settings); !errors.Is(err, errDryRun) {
		return err
	}
	return nil
}

// IfUnchanged returns a context in which any change to an endpoint fails with StaleError, unless its settings have the versions in seen.
func IfUnchanged(ctx context.Context, seen Versions) context.Context {
	return context.WithValue(ctx, preconditionKey{}, precondition{seen: seen})
}

type preconditionKey struct{}

type precondition struct {
	seen Versions
	// overwrites means that the change sets the settings in seen.
	overwrites bool
	dryRun     bool
}

var errDryRun = errors.New("a dry run stores nothing")

// unlessStale adds the context's precondition to an edit, so that the check and the write are one transaction.
func (es *Endpoints) unlessStale(ctx context.Context, edit func(*endpoint.Endpoint) error) func(*endpoint.Endpoint) error {
	p, _ := ctx.Value(preconditionKey{}).(precondition)
	if len(p.seen) == 0 && !p.dryRun {
		return edit
	}
	return func(e *endpoint.Endpoint) error {
		stored, before := *e, es.versionsOf(e)
		stale, refusal := p.seen.differingFrom(before), edit(e)
		if p.overwrites && refusal == nil {
			after := es.versionsOf(e)
			// Saving the value that is already stored loses nothing. That happens when the response to an earlier save was lost.
			stale = slices.DeleteFunc(stale, func(name string) bool { return after[name] == before[name] })
		}
		switch {
		// Credentials that cannot be decrypted have another version, though nobody has changed them.
		case len(stale) > 0 && credentialsErrorIn(refusal) == "":
			return errors.Join(&StaleError{Fields: stale, Current: es.newView(ctx, &stored, health.State{})}, refusal)
		case refusal == nil && p.dryRun:
			return errDryRun
		}
		return refusal
	}
}
