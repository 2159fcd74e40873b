package console

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

// repairKind has the words for one kind of repair.
type repairKind struct {
	Kind controldb.RepairKind
	// When says when to use it, Does what it does, and Caution what to know before confirming it.
	Title, When, Does, Caution string
	// Verb and Done go before and after a count of One or Many.
	One, Many, Verb, Done string
	// WhySkipped is why it passes over an item.
	WhySkipped string
	// Since and Until explain those fields.
	Since, Until string
}

// Count writes a number of the things that the kind works on.
func (k repairKind) Count(n int64) string { return web.Count(n, k.One, k.Many) }

var repairKinds = []repairKind{{
	Kind: controldb.RepairEnable, Title: "Enable endpoints",
	When:    "A fault on our side got endpoints disabled.",
	Does:    "It enables the endpoints that failures disabled in a span of time, and replays what each one missed. It leaves those that a person disabled or suspended.",
	Caution: "Each endpoint is sent what it missed, so fix the fault first.",
	One:     "endpoint", Many: "endpoints", Verb: "Enable", Done: "enabled", WhySkipped: "someone enabled or disabled them meanwhile",
	Since: "When the fault began.", Until: "Endpoints that were disabled later stay disabled.",
}, {
	Kind: controldb.RepairCancel, Title: "Cancel deliveries",
	When:    "A bad deploy published wrong events.",
	Does:    "It stops all further attempts for the events that arrived in a span of time, and keeps recoveries from sending them. What has been delivered stays delivered.",
	Caution: "This cannot be undone, not even by stopping the repair. To send a cancelled delivery after all, replay it from its page.",
	One:     "delivery", Many: "deliveries", Verb: "Cancel", Done: "cancelled",
	Since: "When the first bad event was published.", Until: "When the bad events ended.",
}, {
	Kind: controldb.RepairRepublish, Title: "Publish dead letters again",
	When:    "The cause of dead letters has been fixed.",
	Does:    "It publishes each dead letter that waits, unchanged and once. A record that still cannot be used becomes a new dead letter.",
	Caution: "The events that are accepted are sent to partners.",
	One:     "dead letter", Many: "dead letters", Verb: "Publish", Done: "published again",
	WhySkipped: "their record was removed, is too large, or has no topic to go back to",
	Since:      "Only those that were produced from then on.", Until: "Only those that were produced before then.",
}, {
	Kind: controldb.RepairRebuild, Title: "Rebuild the log",
	When:    "The database lost rows of the delivery log, as after a restore.",
	Does:    "It writes the log and the dead letters from Kafka to the database again. It deletes nothing, and sends no webhook.",
	Caution: "The database has more to write until it ends.",
	One:     "log record", Many: "log records", Verb: "Restore", Done: "restored", WhySkipped: "Kafka deleted them meanwhile",
	Since: "Leave it empty for all that Kafka still has.",
}, {
	Kind: controldb.RepairRequeue, Title: "Requeue lost deliveries",
	When:    "Deliveries stay pending, because the database or Kafka lost them.",
	Does:    "It puts back in the queue the deliveries that are overdue and wait nowhere. The retrier, the senders and the projector must be running. After a restore, rebuild the log first.",
	Caution: "These deliveries are sent to partners.",
	One:     "lost delivery", Many: "lost deliveries", Verb: "Requeue", Done: "requeued", WhySkipped: "their payload was removed, so they ended as cancelled",
}}

func findRepairKind(kind controldb.RepairKind) (repairKind, bool) {
	at := slices.IndexFunc(repairKinds, func(k repairKind) bool { return k.Kind == kind })
	if at < 0 {
		// A newer replica may have started it.
		return repairKind{Kind: kind, Title: string(kind), One: "item", Many: "items", Verb: "Repair", Done: "repaired"}, false
	}
	return repairKinds[at], true
}
