package diagnosis

import (
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const noAttemptUsed = "Deliveries wait, and use no attempt."

var outages = map[redis.OutageCause]struct{ title, remedy string }{
	redis.NoResponses: {
		"Most working endpoints have stopped answering",
		"Check our NAT gateway, firewall, routes and --ca-bundle. If those are fine, a provider that most partners use is down.",
	},
	redis.ResolverDown: {"Our DNS resolver does not answer", "Check the senders' name servers, or --dns-server, and the network path to them."},
	redis.ProxyDown:    {"The egress proxy does not work", "Check the proxy, and the address and the password in --egress-proxy."},
}

// senderFindings is about what the senders hold back for a fault on our side.
func senderFindings(held *status.HeldStatus) (findings []Finding) {
	if held == nil {
		return nil
	}
	for _, cause := range held.OutageCauses {
		findings = append(findings, Finding{
			Code: NetworkOutage, Subject: string(cause), Severity: Critical, Fault: Ours,
			Title: outages[cause].title, Detail: noAttemptUsed, Remedy: outages[cause].remedy,
		})
	}
	const readTheLog = `Search the senders' logs for "cannot make an attempt", which names the cause.`
	if held.NetworkOutage > 0 && len(held.OutageCauses) == 0 {
		findings = append(findings, Finding{
			Code: NetworkOutage, Severity: Warning, Fault: Ours,
			Title: "Our network keeps us from " + count(held.NetworkOutage, "endpoint", "endpoints"), Detail: noAttemptUsed, Remedy: readTheLog,
		})
	}
	if held.InternalError > 0 {
		findings = append(findings, Finding{
			Code: InternalError, Severity: Critical, Fault: Ours,
			Title: "The senders cannot make requests to " + count(held.InternalError, "endpoint", "endpoints"), Detail: noAttemptUsed, Remedy: readTheLog,
		})
	}
	if held.ShortOfSlots > 0 {
		findings = append(findings, Finding{
			Code: ShortOfSlots, Severity: Warning, Fault: Ours, Title: "The senders are short of slots",
			Detail: count(held.ShortOfSlots, "endpoint", "endpoints") + " could take more requests, but a sender has as many in flight as it may.",
			Remedy: SlotsRemedy + " If a sender's open-file limit lowers that flag, its log says so.",
		})
	}
	return findings
}
