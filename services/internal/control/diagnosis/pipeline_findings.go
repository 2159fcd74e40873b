package diagnosis

import (
	"cmp"
	"slices"

	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// lateSeconds is above what a healthy service is behind by, which for a sender is a request's timeout.
const lateSeconds = 60

var backends = map[string]struct{ name, effect string }{
	"kafka":      {"Kafka", "Work waits until it is back. One partition without a leader counts as down too."},
	"redis":      {"Redis", "Deliveries go on, but failures are not counted, and failing endpoints cannot be listed."},
	"database":   {"The database", "New events wait in Kafka, and the API and the portal fail."},
	"clickhouse": {"ClickHouse", "Deliveries go on. The delivery log waits in Kafka, and cannot be read."},
}

func backendFindings(s status.Status) (findings []Finding) {
	for _, b := range s.Backends {
		if !b.Up {
			findings = append(findings, Finding{
				Code: BackendDown, Subject: b.Name, Severity: Critical, Fault: Ours,
				Title: backends[b.Name].name + " is down", Detail: backends[b.Name].effect + " The error: " + b.Error,
				Remedy: "Fix it, or the network path to it. The services then go on by themselves.", Command: "hookferry doctor",
			})
		}
	}
	return findings
}

const requeue = "hookferry repair requeue"

var services = map[string]struct{ name, effect, ifLate, ifLost string }{
	topics.Fanout: {
		"Fan-out", "New events wait in Kafka.", "Check the database, and then add fanout replicas.",
		"Ask the producers to publish that period again, with the same event ids.",
	},
	topics.Sender: {
		"The sender", "Deliveries wait in Kafka.", "Check the senders' CPU, and then add sender replicas.",
		"Queue the lost deliveries again.",
	},
	topics.Retrier: {
		"The retrier", "Retries that are due wait in Kafka.", "Check its log and Kafka's health, and then add retrier replicas.",
		"Queue the lost retries again.",
	},
	topics.Projector: {
		"The projector", "The delivery log and the dead letters fall out of date.", "Check the CPU and the disk of the server that has the delivery log.",
		"The entries cannot be restored. Queue again the deliveries that they left pending.",
	},
}

func serviceFindings(s status.Status) (findings []Finding) {
	if s.Kafka == nil {
		return nil
	}
	for _, g := range s.Kafka.Groups {
		service := services[g.Service]
		if g.BehindRetention > 0 {
			lost := Finding{
				Code: RecordsLost, Subject: g.Service, Severity: Critical, Fault: Ours,
				Title:  service.name + " has lost up to " + count(g.BehindRetention, "record", "records") + " to Kafka's retention",
				Detail: "Kafka deleted them before they were read.", Remedy: "Get the service running, and raise retention.ms. " + service.ifLost,
			}
			if g.Service != topics.Fanout {
				lost.Command = requeue
			}
			findings = append(findings, lost)
		}
		switch {
		case g.Unused():
		case len(g.Members) == 0:
			findings = append(findings, Finding{
				Code: NoMembers, Subject: g.Service, Severity: Critical, Fault: Ours, Title: service.name + " is not running", Detail: service.effect,
				Remedy:  "Start it. If it runs, read its log, and check that it has the same --kafka-brokers and --topic-prefix as api.",
				Command: "hookferry serve " + g.Service,
			})
		case g.Lag > 0 && g.LagSeconds >= lateSeconds && (g.Service != topics.Fanout || !waitsForRegistry(s)):
			late := Finding{
				Code: Lag, Subject: g.Service, Severity: Warning, Fault: Ours, Title: service.name + " is " + age(g.LagSeconds) + " behind",
				Detail: count(g.Lag, "record is", "records are") + " due. " + service.effect, Remedy: service.ifLate, Command: "hookferry status --watch",
			}
			if len(g.Members) >= g.Partitions {
				late.Remedy += " It has a replica for each partition, so more replicas need more partitions."
			}
			findings = append(findings, late)
		}
	}
	return findings
}

// waitsForRegistry reports whether fan-out's age may be that of records which more replicas would not help.
func waitsForRegistry(s status.Status) bool {
	return s.Database != nil && slices.ContainsFunc(s.Database.WaitingSources, func(source status.WaitingSource) bool {
		return source.Reason == controldb.SourceWaitingForRegistry
	})
}

// inputFindings is about what producers send.
func inputFindings(s status.Status) (findings []Finding) {
	stored := cmp.Or(s.Database, &status.StoredStatus{})
	for _, source := range stored.WaitingSources {
		waiting := Finding{
			Code: SourceWaiting, Subject: source.Source, Severity: Critical, Fault: Ours, Since: source.Since,
			Title: "The source " + source.Source + " cannot be read", Detail: "Its events are not delivered. The cause: " + source.Cause,
			Remedy: "Check its topic's name in the config file, and Hookferry's ACLs.", Command: "hookferry doctor fanout",
		}
		if source.Reason == controldb.SourceWaitingForRegistry {
			waiting.Title = "The source " + source.Source + " waits for the schema registry"
			waiting.Detail = "Its events stay in their topic. The cause: " + source.Cause
			waiting.Remedy = "Bring the registry back, or correct schema_registry in the config file."
		}
		findings = append(findings, waiting)
	}
	if letters := stored.DeadLettersLastHour; letters > 0 {
		findings = append(findings, Finding{
			Code: DeadLetters, Severity: Warning, Fault: Producer,
			Title:   count(letters, "record became a dead letter", "records became dead letters") + " in the last hour",
			Detail:  "A dead letter could not be read as an event, so no endpoint got it.",
			Remedy:  "Its producer must publish a corrected record. If a source's mapping or a limit of ours is wrong, fix that and publish it again.",
			Command: "hookferry dead-letters --since 1h",
		})
	}
	if k := s.Kafka; k != nil && k.OverflowEvents > 0 && k.OverflowSeconds >= lateSeconds {
		findings = append(findings, Finding{
			Code: Overflow, Severity: Warning, Fault: Producer, Title: count(k.OverflowEvents, "event waits", "events wait") + " in overflow",
			Detail: "A tenant's events, or broadcasts, come faster than they can be sent. The oldest has waited for " + age(k.OverflowSeconds) + ".",
			Remedy: `The fanout log names a busy tenant after "a tenant publishes faster". If the count grows, add senders, or cancel a flood that was a mistake.`,
		})
	}
	return findings
}
