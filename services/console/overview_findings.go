package console

import (
	"net/url"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/web"
)

var (
	severityTones = map[diagnosis.Severity]string{diagnosis.OK: "good", diagnosis.Warning: "warn", diagnosis.Critical: "bad"}
	faultNames    = map[diagnosis.Fault]string{
		diagnosis.Ours: "Our fault", diagnosis.Partner: "Partner's fault", diagnosis.Producer: "Producer's fault",
		diagnosis.Unclear: "Cause unclear", diagnosis.Nobody: "On purpose",
	}
)

// findingView is a finding with the links that lead to its remedy.
type findingView struct {
	diagnosis.Finding
	Badge web.Badge
	Links []web.Link
	// NeedsAdmin is set in place of a link to a repair that the visitor may not start.
	NeedsAdmin bool
}

func viewFinding(f diagnosis.Finding, layout Layout) findingView {
	view := findingView{Finding: f, Badge: web.Badge{Tone: severityTones[f.Severity], Text: faultNames[f.Fault]}}
	link := func(text, href string) { view.Links = append(view.Links, web.Link{Text: text, Href: href}) }
	repair := func(text string, fields url.Values) {
		if view.NeedsAdmin = !layout.MayAdmin(); !view.NeedsAdmin {
			link(text, base+"/repairs/new?"+fields.Encode())
		}
	}
	switch f.Code {
	case diagnosis.EndpointProblems:
		if len(f.Problems) == 1 {
			link("Open the endpoint", problemHref(f.Problems[0]))
		} else {
			link("See the endpoints", problemsHref(diagnosis.Filter{Kind: diagnosis.Kind(f.Subject), Fault: f.Fault, NeedsAttention: true}))
		}
		view.Command = ""
	case diagnosis.ManyDisabled:
		link("See the endpoints", problemsHref(diagnosis.Filter{Tenant: f.Tenant(), Kind: diagnosis.Disabled, NeedsAttention: true}))
		repair("Enable them…", withoutEmpty(url.Values{"kind": {"enable"}, "since": {f.Since.Format(time.RFC3339)}, "tenant": {f.Tenant()}}))
	case diagnosis.NetworkOutage, diagnosis.InternalError, diagnosis.ShortOfSlots:
		link("See the endpoints", problemsHref(diagnosis.Filter{Kind: diagnosis.Held, Fault: diagnosis.Ours}))
	case diagnosis.DeadLetters:
		link("See the dead letters", base+"/dead-letters")
		view.Command = ""
	case diagnosis.Overflow:
		repair("Cancel a flood…", url.Values{"kind": {"cancel"}})
	case diagnosis.RecordsLost:
		if f.Subject != topics.Fanout {
			repair("Queue them again…", url.Values{"kind": {"requeue"}})
		}
	default:
		// The remedy is outside Hookferry, and the finding has the command or the flag.
	}
	return view
}
