package validate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

// Sample is a record that the user gives.
type Sample struct {
	// Topic defaults to the only topic of the sources, or to the events topic if there is none.
	Topic string
	Key   []byte
	// Headers are each name=value.
	Headers []string
	Value   io.Reader
}

// Sample returns an error if the record would be a dead letter.
func (p *Preview) Sample(ctx context.Context, sample Sample) error {
	record, err := p.recordOf(sample)
	if err != nil {
		return err
	}
	if err := p.show(ctx, record, ""); err != nil {
		return err
	}
	p.printReviews()
	return errors.Join(p.deadLetters...)
}

func (p *Preview) recordOf(sample Sample) (*kgo.Record, error) {
	record := &kgo.Record{Topic: sample.Topic, Key: sample.Key}
	if selectors := p.selectors(); record.Topic == "" && len(selectors) == 0 {
		record.Topic = p.Reader.Events
	} else if record.Topic == "" && len(selectors) == 1 {
		record.Topic = p.Reader.Sources[0].Topic
	}
	if err := p.checkTopic(record.Topic); err != nil {
		return nil, err
	}
	for _, header := range sample.Headers {
		name, value, ok := strings.Cut(header, "=")
		if !ok {
			return nil, fmt.Errorf("--header must be name=value, not %q", header)
		}
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: name, Value: []byte(value)})
	}
	// Windows' shells save UTF-16, with a byte-order mark. But Avro may start with the same bytes.
	if !slices.ContainsFunc(p.Reader.Origins(record), func(o source.Origin) bool { return o.Source != nil && o.Source.HasBinaryValues() }) {
		sample.Value = transform.NewReader(sample.Value, unicode.BOMOverride(transform.Nop))
	}
	value, err := io.ReadAll(sample.Value)
	if err != nil {
		return nil, fmt.Errorf("read the sample: %w", err)
	}
	if len(value) > 0 {
		record.Value = value
	}
	return record, nil
}

// selectors lists the sources' topics and patterns, each once.
func (p *Preview) selectors() (all []string) {
	for _, s := range p.Reader.Sources {
		if !slices.Contains(all, s.Selector()) {
			all = append(all, s.Selector())
		}
	}
	return all
}

func (p *Preview) checkTopic(topic string) error {
	if len(p.Reader.OriginsOf(topic)) > 0 {
		return nil
	}
	err := fmt.Errorf("--topic must be one of %s", strings.Join(append([]string{p.Reader.Events}, p.selectors()...), ", "))
	if slices.ContainsFunc(p.Reader.Sources, func(s *source.Source) bool { return s.Pattern != nil }) {
		err = fmt.Errorf("%w; for a pattern, name a topic that it matches", err)
	}
	return err
}
