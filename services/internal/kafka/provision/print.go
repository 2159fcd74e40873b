package provision

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Print writes the plan as a table, as json, or as a shell script.
func (p Plan) Print(out io.Writer, format string) error {
	switch format {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(p)
	case "shell":
		_, err := io.WriteString(out, p.script())
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	p.tabulate(table)
	return table.Flush()
}

func (p Plan) tabulate(out io.Writer) {
	fmt.Fprintln(out, "TOPIC\tPARTITIONS\tREPLICAS\tIN SYNC\tretention.ms\tmax.message.bytes\tOTHER SETTINGS")
	for _, topic := range p.Topics {
		others := maps.Clone(topic.Config)
		take := func(setting string) int64 {
			defer delete(others, setting)
			value, _ := strconv.ParseInt(others[setting], 10, 64)
			return value
		}
		inSync, millis, size := take(topics.InSyncSetting), take(topics.RetentionSetting), take(topics.SizeSetting)
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%d (%s)\t%d (%s)\t%s\n", topic.Name, topic.Partitions, topic.ReplicationFactor, inSync,
			millis, topics.FormatRetention(time.Duration(millis)*time.Millisecond), size, humanize.IBytes(uint64(size)), strings.Join(topics.Settings(others).Pairs(), " "))
	}
	if len(p.Sources) > 0 {
		fmt.Fprintf(out, "\nSOURCE TOPIC (only read)\n%s\n", strings.Join(p.Sources, "\n"))
	}
	if len(p.SourcePatterns) > 0 {
		fmt.Fprintln(out, "\nSOURCE PATTERN (only read)")
	}
	for _, listed := range p.SourcePatterns {
		fmt.Fprintln(out, strings.TrimSpace(listed.Pattern+"  "+listed.Note))
	}
	fmt.Fprintf(out, "\nCONSUMER GROUP\n%s\n", strings.Join(p.Groups, "\n"))
	fmt.Fprintln(out, "\nACL FOR\tRESOURCE\tNAME\tPATTERN\tOPERATIONS")
	for _, acl := range p.ACLs {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", acl.Principal, acl.ResourceType, acl.Name, acl.PatternType, strings.Join(acl.Operations, ", "))
	}
}

const scriptHead = `#!/bin/sh
# Hookferry's topics and ACLs. Running it again is harmless. Its arguments go to each command:
#   sh provision.sh --bootstrap-server HOST:PORT --command-config admin.properties
set -e
`

func (p Plan) script() string {
	var script strings.Builder
	script.WriteString(scriptHead)
	for _, topic := range p.Topics {
		fmt.Fprintf(&script, "kafka-topics.sh \"$@\" --create --if-not-exists --topic %s --partitions %d --replication-factor %d --config %s\n",
			quote(topic.Name), topic.Partitions, topic.ReplicationFactor, strings.Join(topics.Settings(topic.Config).Pairs(), " --config "))
	}
	for _, acl := range p.ACLs {
		fmt.Fprintf(&script, "kafka-acls.sh \"$@\" --add --allow-principal %s --%s %s --resource-pattern-type %s --operation %s\n",
			quote(acl.Principal), acl.ResourceType, quote(acl.Name), acl.PatternType, strings.Join(acl.Operations, " --operation "))
	}
	for _, listed := range p.SourcePatterns {
		if listed.Note != "" {
			fmt.Fprintf(&script, "# The source pattern %q: %s.\n", listed.Pattern, listed.Note)
		}
	}
	return script.String()
}

var bareWords = regexp.MustCompile(`^[A-Za-z0-9._:=-]+$`)

func quote(word string) string {
	if bareWords.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
