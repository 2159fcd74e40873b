package deadcause

import "regexp"

// Advice is a cause in plain words.
type Advice struct {
	// Problem is a short heading, and Fix says what usually helps.
	Problem, Fix string
}

// Origin is where a dead letter's record was read.
type Origin string

// The origins, as the API shows them.
const (
	// Events is the events topic, whose records producers write for Hookferry.
	Events Origin = "events"
	// Source is a topic whose records the config file maps to events.
	Source Origin = "source"
	// Internal is a topic that only Hookferry should write to.
	Internal Origin = "internal"
)

type rule struct {
	matches *regexp.Regexp
	problem string
	// fixSource is for a source's record, if it differs from fix.
	fix, fixSource string
}

const (
	thenCorrect = " For a record that is already here, correct it and publish it."
	thenRestart = " Restart the services, and publish the dead letters again."
)

func fixMapping(key string) string {
	return "Fix the source's expression for " + key + " in the config file, and try it with hookferry validate." + thenRestart
}

// The first rule that matches applies.
var rules = []rule{
	{regexp.MustCompile(`\(--max-event-bytes\)`), "The event is too large",
		"Raise --max-event-bytes, or have the producer send less." + thenRestart, ""},
	{regexp.MustCompile(`^the record is (for the source|from the topic)`), "The record's source is not in the config file",
		"Put the source back in the config file." + thenRestart, ""},
	{regexp.MustCompile(`\(by the schema of `), "The data does not match its type's schema",
		"If the data is right, change the type's schema in the config file, restart the services, and publish the dead letters again. " +
			"If not, fix the producer." + thenCorrect,
		"Change the type's schema or the source's expression for data in the config file." + thenRestart},
	{regexp.MustCompile(`^tenants?: is required`), "The event names no tenant",
		`Have the producer set "tenant".` + thenCorrect, fixMapping("tenant")},
	{regexp.MustCompile(`^tenants?: `), "The event's tenant cannot be used",
		"Have the producer send the tenant's name as its endpoints have it." + thenCorrect, fixMapping("tenant")},
	{regexp.MustCompile(`^type: `), "The event's type is missing or invalid",
		`Have the producer set "type" to a name such as order.paid.` + thenCorrect, fixMapping("type")},
	{regexp.MustCompile(`^(occurred_at|occurredAt|time): `), "The event's time cannot be read",
		"Have the producer send a time such as 2026-03-01T12:00:00Z, or none." + thenCorrect, fixMapping("occurred_at")},
	{regexp.MustCompile(`^payload_version: `), "The event's payload version is not known",
		"Add the version to payload_versions in the config file, or have the producer name one that is listed." + thenRestart, ""},
	{regexp.MustCompile(`^(id|search_keys|ordering_key): `), "The event's id or one of its keys is invalid",
		"Have the producer change the field that the reason names." + thenCorrect, fixMapping("the field that the reason names")},
	{regexp.MustCompile(`(key|value)('s| does not fit) schema|schema registry|schema_registry|Confluent`), "The record cannot be decoded with a schema",
		"Avro and Protobuf from a schema registry are read only from a source's topic. Have the producer write to another topic, and add that to sources in the config file.",
		"Check that schema_registry.url names the producer's registry, and that it has the schema." + thenRestart},
	{regexp.MustCompile(`not valid JSON|not JSON|not a protobuf|must be a JSON object|the event is empty|marked as protobuf`), "The record cannot be parsed",
		"Fix how the producer serializes its events." + thenCorrect,
		"Check that the source's format in the config file matches what the producer writes." + thenRestart},
	{regexp.MustCompile(`^data(_base64)?: `), "The event's data is missing or invalid",
		`Have the producer send JSON in "data".` + thenCorrect, fixMapping("data")},
	{regexp.MustCompile(``), "The record is not a valid event",
		"Have the producer fix what the reason names." + thenCorrect,
		"Fix what the reason names in the source's mapping, and try it with hookferry validate." + thenRestart},
}

// Advise explains a cause from Of.
func Advise(cause string, origin Origin) (advice Advice) {
	if origin == Internal {
		return Advice{"One of Hookferry's own topics has a record that it cannot read",
			"Find the program that writes to this topic, and point it at the events topic. If a newer release of Hookferry " +
				"wrote the record, finish the upgrade, and publish the dead letters again."}
	}
	for _, r := range rules {
		if r.matches.MatchString(cause) {
			if advice = (Advice{r.problem, r.fix}); origin == Source && r.fixSource != "" {
				advice.Fix = r.fixSource
			}
			break
		}
	}
	return advice
}
