package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka"
)

// maxTopics bounds the time and the output for a pattern that matches a whole cluster.
const maxTopics = 20

// Live shows the latest count records of a topic, or of every source's topics if it is "". It joins no group, and commits and
// creates nothing. It returns an error if a record would be a dead letter, if a topic cannot be read, or if there is no record.
func (p *Preview) Live(ctx context.Context, cluster kafka.Cluster, topic string, count int) error {
	names, err := p.liveTopics(ctx, cluster, topic)
	if err != nil {
		return err
	}
	if len(names) > maxTopics {
		p.warn(fmt.Sprintf("the sources have %d topics, and only the first %d are read. Choose another with --topic.", len(names), maxTopics))
		names = names[:maxTopics]
	}
	var faults []error
	read := 0
	for _, name := range names {
		records, err := latest(ctx, cluster, name, count, p.Timeout)
		if err != nil {
			faults = append(faults, fmt.Errorf("read %s: %w", name, err))
		} else if len(records) == 0 {
			fmt.Fprintf(p.Out, "\n%s has no records.\n", name)
		}
		for _, record := range records {
			if err := p.show(ctx, record, fmt.Sprintf(" (partition %d, offset %d)", record.Partition, record.Offset)); err != nil {
				return err
			}
		}
		read += len(records)
	}
	p.printReviews()
	fmt.Fprintf(p.Out, "\nRecords: %d. Events: %d. Skipped: %d. Dead letters: %d.\n", read, p.events, p.skipped, len(p.deadLetters))
	if read == 0 && faults == nil {
		return errors.New("there is no record to check the mapping with")
	}
	return errors.Join(append(faults, p.deadLetters...)...)
}

// liveTopics also finds out whether Kafka can be reached, so that each topic need not wait for that.
func (p *Preview) liveTopics(ctx context.Context, cluster kafka.Cluster, topic string) ([]string, error) {
	if topic == "" && len(p.Reader.Sources) == 0 {
		topic = p.Reader.Events
	}
	if err := p.checkTopic(topic); topic != "" && err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	client, err := cluster.NewClient()
	if err != nil {
		return nil, err
	}
	defer client.Close()
	existing, err := listTopics(ctx, client)
	if err != nil {
		return nil, fmt.Errorf("connect to Kafka at %s: %w", strings.Join(cluster.Brokers, ", "), err)
	}
	if topic != "" {
		return []string{topic}, nil
	}
	names := p.File.SourceTopics()
	for _, s := range p.Reader.Sources {
		matched := slices.DeleteFunc(slices.Clone(existing), func(name string) bool {
			return !slices.ContainsFunc(p.Reader.OriginsOf(name), func(o source.Origin) bool { return o.Source == s })
		})
		if s.Pattern != nil && len(matched) == 0 {
			p.warn(fmt.Sprintf("the pattern %s matches no topic that these credentials may see.", s.Pattern))
		}
		names = append(names, matched...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func listTopics(ctx context.Context, client *kgo.Client) ([]string, error) {
	// Ping gives the cause at once, where other requests would retry until the deadline.
	if err := client.Ping(ctx); err != nil {
		return nil, err
	}
	details, err := kadm.NewClient(client).ListTopics(ctx)
	return details.Names(), err
}
