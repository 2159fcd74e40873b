package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// checkPatterns says what each topic pattern matches, and returns those topics together with the sources' named ones.
func (c Config) checkPatterns(ctx context.Context, out *collector, client *kgo.Client) []string {
	if len(c.Kafka.SourcePatterns) == 0 {
		return c.Kafka.Sources
	}
	var existing kadm.TopicDetails
	if err := c.step(ctx, func(ctx context.Context) (err error) {
		existing, err = kadm.NewClient(client).ListTopics(ctx)
		return err
	}); err != nil {
		out.add(Fault, "cannot list the topics for the sources' patterns: "+err.Error(), "fix the connections to the brokers first")
		return c.Kafka.Sources
	}
	all := slices.Clone(c.Kafka.Sources)
	for _, pattern := range c.Kafka.SourcePatterns {
		matched := slices.DeleteFunc(existing.Names(), func(topic string) bool { return !pattern.Matches(topic, c.Kafka.Prefix) })
		if unmeant := slices.DeleteFunc(slices.Clone(matched), func(topic string) bool { return !pattern.LooksUnintended(topic) }); len(unmeant) > 0 {
			out.add(Warning, fmt.Sprintf("the pattern %s also matches %s", pattern, shortList(unmeant)), topics.DotAdvice)
		}
		if all = append(all, matched...); len(matched) > 0 {
			out.ok("the pattern %s matches %s: %s", pattern, english.Plural(len(matched), "topic", ""), shortList(matched))
			continue
		}
		out.add(Warning, fmt.Sprintf("the pattern %s matches no topic that Hookferry may see", pattern),
			"if its topics exist, make the pattern match their whole names, or "+grantACLs)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
