package source

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// Sample is an example record for Preview.
type Sample struct {
	// Topic defaults to the only source, or to the events topic if there is none.
	Topic, Key string
	// Headers are each name=value.
	Headers []string
	Value   io.Reader
}

// Preview prints the event that fan-out would make of a sample. It returns an error if the sample would be a dead letter.
func (r *Reader) Preview(out io.Writer, sample Sample, types *eventtype.Catalog) error {
	record, err := r.recordOf(sample)
	if err != nil {
		return err
	}
	e, err := r.Read(record, r.Origins(record)[0])
	if skipped, ok := errors.AsType[Skipped](err); ok {
		fmt.Fprintf(out, "\nOn %s, the record is skipped (%s): it is counted, and nothing is sent.\n", record.Topic, string(skipped))
		return nil
	}
	if err == nil {
		describe(out, record.Topic, e)
		err = types.Validate(e)
	}
	if err != nil {
		return fmt.Errorf("on %s, the record would be a dead letter: %s", record.Topic, terminal.Harmless(err.Error()))
	}
	if types.Allows(e.GetTenant(), e.GetType()) {
		fmt.Fprintln(out, "\nThe catalogue of event types lets it pass.")
	} else {
		fmt.Fprintln(out, "\nThe catalogue of event types keeps this type from this tenant, so nothing is sent.")
	}
	return nil
}

func (r *Reader) recordOf(sample Sample) (*kgo.Record, error) {
	record := &kgo.Record{Topic: sample.Topic, Key: []byte(sample.Key)}
	known := []string{r.Events}
	for _, s := range r.Sources {
		known = append(known, s.Selector())
	}
	if record.Topic == "" && len(r.Sources) <= 1 {
		record.Topic = known[len(known)-1]
	}
	if len(r.OriginsOf(record.Topic)) == 0 {
		return nil, fmt.Errorf("--topic must be one of %s", strings.Join(known, ", "))
	}
	for _, header := range sample.Headers {
		name, value, ok := strings.Cut(header, "=")
		if !ok {
			return nil, fmt.Errorf("--header must be name=value, not %q", header)
		}
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: name, Value: []byte(value)})
	}
	// Windows' shells save UTF-16, with a byte-order mark.
	value, err := io.ReadAll(transform.NewReader(sample.Value, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("read the sample: %w", err)
	}
	if len(value) > 0 {
		record.Value = value
	}
	return record, nil
}

func describe(out io.Writer, topic string, e *hookferryv1.Event) {
	id, at := "(derived from the record's place)", "(the record's timestamp)"
	if e.GetId() != "" {
		id = e.GetId()
	}
	if e.GetOccurredAt() != nil {
		at = e.GetOccurredAt().AsTime().Format(time.RFC3339Nano)
	}
	var data strings.Builder
	for line := range strings.Lines(strings.TrimSpace(string(e.GetData()))) {
		fmt.Fprintln(&data, terminal.Harmless(strings.TrimRight(line, "\r\n")))
	}
	fmt.Fprintf(out, "\nOn %s, the record is this event:\n\n", topic)
	fmt.Fprintf(out, "  tenant       %s\n  type         %s\n  id           %s\n  occurred_at  %s\n", e.GetTenant(), e.GetType(), id, at)
	if keys := e.GetSearchKeys(); len(keys) > 0 {
		fmt.Fprintf(out, "  search_keys  %q\n", keys)
	}
	fmt.Fprintf(out, "  data         %s", &data)
}
