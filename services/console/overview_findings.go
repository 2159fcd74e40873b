package console

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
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
	repair := func(text string, asked controldb.RepairRequest) {
		if view.NeedsAdmin = !layout.MayAdmin(); !view.NeedsAdmin {
			link(text, repairFormHref(asked))
		}
	}
	switch f.Code {
	case diagnosis.EndpointProblems:
		if len(f.Problems) == 1 {
			link("Open the endpoint", base+endpointPath(f.Problems[0].Tenant, f.Problems[0].EndpointID))
		} else {
			link("See the endpoints", problemsHref(diagnosis.Filter{Kind: diagnosis.Kind(f.Subject), Fault: f.Fault, NeedsAttention: true}))
		}
		view.Command = ""
	case diagnosis.ManyDisabled:
		link("See the endpoints", problemsHref(diagnosis.Filter{Tenant: f.Tenant(), Kind: diagnosis.Disabled, NeedsAttention: true}))
		repair("Enable them…", controldb.RepairRequest{Kind: controldb.RepairEnable, Since: f.Since.Truncate(time.Second), Tenant: f.Tenant()})
	case diagnosis.NetworkOutage, diagnosis.InternalError, diagnosis.ShortOfSlots:
		link("See the endpoints", problemsHref(diagnosis.Filter{Kind: diagnosis.Held, Fault: diagnosis.Ours}))
	case diagnosis.NoticesFail:
		link("See the endpoints", base+tenantPath(notice.Tenant))
		view.Command = ""
	case diagnosis.DeadLetters:
		link("See the dead letters", base+"/dead-letters")
		view.Command = ""
	case diagnosis.Overflow:
		repair("Cancel a flood…", controldb.RepairRequest{Kind: controldb.RepairCancel})
	case diagnosis.RecordsLost:
		if f.Subject != topics.Fanout {
			repair("Requeue them…", controldb.RepairRequest{Kind: controldb.RepairRequeue})
		}
	default:
		// The remedy is outside Hookferry, and the finding has the command or the flag.
	}
	return view
}
