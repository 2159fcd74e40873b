package portal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	recentSamples = 10
	// A sample is a delivery's id, or this followed by an event type. Without a type, it is the plain test.
	examplePrefix = "example:"
)

// samples are the events on which a transform can be previewed.
type samples struct {
	Recent, Examples []web.Choice
	Chosen           string
	// behind has, by type, whether the latest event is in an older payload version than the form's.
	behind map[string]bool
}

func readSample(sample string) (deliveryID, eventType string) {
	if eventType, isExample := strings.CutPrefix(sample, examplePrefix); isExample {
		return "", eventType
	}
	return sample, ""
}

// samples chooses the one that the visitor asked for, or else the first of a subscribed type that can be had in the payload version.
func (req *request) samples(subscribed endpoint.Subscription, version string) (samples, error) {
	s := samples{Chosen: req.r.FormValue("sample"), behind: map[string]bool{}}
	offer := func(into *[]web.Choice, value, label string, fits bool) {
		if s.Chosen == "" && fits {
			s.Chosen = value
		}
		*into = append(*into, web.Choice{Value: value, Label: label, Chosen: value == s.Chosen})
	}
	recent, err := req.recentEvents()
	for _, d := range recent {
		name, isOlder := d.Event.GetType(), req.isOlder(d.Event, version)
		if _, isKnown := s.behind[name]; !isKnown && d.State.GetReplayOf() == "" {
			s.behind[name] = isOlder
		}
		offer(&s.Recent, d.State.GetId(), name+" · "+d.Event.GetId(), subscribed.Matches(name) && !isOlder)
	}
	if id, _ := readSample(s.Chosen); id != "" && !slices.ContainsFunc(s.Recent, func(c web.Choice) bool { return c.Chosen }) {
		offer(&s.Recent, id, "The event of delivery "+id, false)
	}
	for _, example := range req.viewer().Examples() {
		offer(&s.Examples, examplePrefix+example.Value, example.Label, subscribed.Matches(example.Value))
	}
	s.Chosen = cmp.Or(s.Chosen, examplePrefix)
	offer(&s.Examples, examplePrefix, "Plain test", false)
	return s, err
}

// recentEvents has one delivery for each of the tenant's latest events. It has none while the log is unavailable.
func (req *request) recentEvents() (recent []*deliverylog.Delivery, err error) {
	_, err = req.Control.ReadOptional(req.ctx, req.link.Tenant, func(ctx context.Context) error {
		list, err := req.Control.Deliveries.List(ctx, deliverylog.Filter{Tenant: req.link.Tenant}, storage.Page{Limit: web.PageRows})
		listed := map[string]bool{}
		for _, d := range list.Items {
			if len(recent) < recentSamples && !listed[d.EventRef] && !d.State.GetTest() && !d.PayloadRemoved {
				recent, listed[d.EventRef] = append(recent, d), true
			}
		}
		return err
	})
	return recent, err
}

// inputOf is a transform's variables as one JSON object. Ids and types are printable ASCII, which Go and JSON quote alike.
func inputOf(e *hookferryv1.Event) []byte {
	if len(e.GetData()) == 0 {
		return nil
	}
	return fmt.Appendf(nil, `{"id":%q,"type":%q,"occurred_at":%q,"data":%s}`,
		e.GetId(), e.GetType(), e.GetOccurredAt().AsTime().Format(time.RFC3339Nano), e.GetData())
}
