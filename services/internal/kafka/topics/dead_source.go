package topics

import (
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	// SourceTopicHeader, on a record of the events topic, names the topic whose source is used to parse the record.
	SourceTopicHeader = "hookferry-source-topic"
	// sourceLabelHeader, on a dead letter and when that is republished, says which of the topic's sources it is.
	sourceLabelHeader = "hookferry-source"
)

// WithSourceLabel sets a dead letter's source. An empty label removes the header, which the record's producer may have written.
func WithSourceLabel(headers []kgo.RecordHeader, label string) []kgo.RecordHeader {
	headers = slices.DeleteFunc(slices.Clone(headers), func(h kgo.RecordHeader) bool { return strings.EqualFold(h.Key, sourceLabelHeader) })
	if label == "" {
		return headers
	}
	return append(headers, kgo.RecordHeader{Key: sourceLabelHeader, Value: []byte(label)})
}

// SourceLabel returns the label from WithSourceLabel.
func SourceLabel(headers []kgo.RecordHeader) string { return Header(headers, sourceLabelHeader) }
