package control

import (
	"cmp"
	"context"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/deadcause"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// DeadLetters reads the records that could not be used, and publishes single ones again.
type DeadLetters struct {
	store       *controldb.DeadLetters
	endpoints   *controldb.Endpoints
	deliveryLog deliverylog.Reader
	kafka       *kafka.Writer
	audit       *Audit
	counter     *groupCounter
	// These judge a record as fan-out would.
	reader   *source.Reader
	versions *version.List
	catalog  *eventtype.Catalog
}

func newDeadLetters(c Config, audit *Audit) *DeadLetters {
	dl := &DeadLetters{
		store: c.Store.DeadLetters, endpoints: c.Store.Endpoints, deliveryLog: c.Store.Log, kafka: c.Kafka, audit: audit,
		counter: &groupCounter{count: c.Store.DeadLetters.CountGroups}, versions: c.Versions, catalog: c.Catalog,
	}
	if c.Kafka != nil {
		dl.reader = &source.Reader{Events: c.Kafka.Prefix.Events(), Sources: c.Sources, MaxEventBytes: c.Kafka.MaxEventBytes}
	}
	return dl
}

// DeadLetter is a dead letter as it may be shown to the principal who asked.
type DeadLetter struct {
	controldb.DeadLetter
	Origin deadcause.Origin
	// Withheld is set if the record's key and value are left out.
	Withheld bool
}

// List lists the records that could not be used, with the start of each.
func (dl *DeadLetters) List(ctx context.Context, filter controldb.DeadLetterFilter, page storage.Page) (storage.List[DeadLetter], error) {
	err := allMistakes(checkOptionalTenant(filter.Tenant), checkOptionalGroup(filter.Group), checkText("reason", filter.Reason, maxReason), checkCursor(page, ids.Ref))
	if err != nil {
		return storage.List[DeadLetter]{}, err
	}
	// The filter must match the reason as it is shown, or it would test guesses at what is masked. So must the cursor,
	// which is why this reads on until it has one match more than the page holds.
	var matches []DeadLetter
	for next := (storage.Page{Before: page.Before, Limit: page.FetchLimit()}); ; {
		stored, err := dl.store.List(ctx, filter, next)
		if err != nil {
			return storage.List[DeadLetter]{}, err
		}
		for _, letter := range stored.Items {
			if shown := dl.show(ctx, letter); strings.Contains(shown.Reason, filter.Reason) {
				matches = append(matches, shown)
			}
		}
		if next.Before = stored.Next; next.Before == "" || len(matches) > page.Limit {
			return storage.CutPage(matches, page, func(letter DeadLetter) string { return letter.ID }), nil
		}
	}
}

// Get returns a dead letter with its whole record.
func (dl *DeadLetters) Get(ctx context.Context, id string) (DeadLetter, error) {
	letter, err := dl.stored(ctx, id)
	if err != nil {
		return DeadLetter{}, err
	}
	return dl.show(ctx, letter), nil
}

// stored returns a dead letter with nothing hidden. An erased tenant's is gone, though the projector may not have purged it yet.
func (dl *DeadLetters) stored(ctx context.Context, id string) (controldb.DeadLetter, error) {
	const missing = NotFoundError("dead letter")
	if !ids.Ref.Valid(id) {
		return controldb.DeadLetter{}, missing
	}
	letter, err := dl.store.Get(ctx, id)
	if err != nil {
		return letter, orNotFound(err, missing)
	}
	erased, err := dl.store.Erased(ctx)
	if err != nil || erased.CoversLetter(letter) {
		return controldb.DeadLetter{}, cmp.Or(err, error(missing))
	}
	return letter, nil
}

// show hides what the principal could not have read in the delivery log, had the record been valid: its header values,
// and all of a record that is not an event. A source's may hold what the mapping leaves out, and an old log entry a URL.
func (dl *DeadLetters) show(ctx context.Context, letter controldb.DeadLetter) DeadLetter {
	origin := dl.kafka.Prefix.OriginOf(letter.DeadLetter)
	if seesCredentials(ctx) {
		return DeadLetter{DeadLetter: letter, Origin: origin}
	}
	withheld := origin != deadcause.Events
	if withheld {
		letter.Key, letter.Value = nil, nil
	}
	letter.DeadLetter = letter.WithHeadersMasked()
	return DeadLetter{DeadLetter: letter, Origin: origin, Withheld: withheld}
}
