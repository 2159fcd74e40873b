package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// layoutFlags decide which topics there are.
type layoutFlags struct {
	Config      string   `placeholder:"FILE" help:"YAML file with your own profiles, sources and event types."`
	Profiles    []string `placeholder:"NAME" help:"The profiles in use, if not all. The others and their delay topics are left out."`
	Partitions  int32    `default:"${partitions}" help:"Partitions of each busy topic that is created. Delay topics and the dead topic get a third, and overflow may get more."`
	TopicPrefix string   `default:"hookferry" help:"Prefix of the names of topics, consumer groups and Redis keys."`
}

// validTopicPrefix limits the length, to leave room for the rest of a topic's name.
var validTopicPrefix = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,199}$`)

// unnamedProfiles lists the profiles that are on offer only because they are built in. Most installations never use them.
func (f *layoutFlags) unnamedProfiles(inUse *profile.Set) []string {
	if len(f.Profiles) > 0 {
		return nil
	}
	return slices.DeleteFunc(profile.Builtin().Names(), func(name string) bool { return name == inUse.Default().Name })
}

// load reads the config file, with only the profiles in use.
func (f *layoutFlags) load(limit eventLimit) (file config.File, layout topics.Layout, err error) {
	if !validTopicPrefix.MatchString(f.TopicPrefix) {
		return file, layout, fmt.Errorf("--topic-prefix must be 1-200 letters, digits and . _ -, not %q", f.TopicPrefix)
	}
	err = cmp.Or(within("partitions", f.Partitions, 1, 10_000), within("max-event-bytes", limit.MaxEventBytes, 1, topics.MaxEventLimit))
	if err != nil {
		return file, layout, err
	}
	if file, err = config.Load(f.Config); err != nil {
		return file, layout, err
	}
	if file.Profiles, err = file.Profiles.Only(f.Profiles...); err != nil {
		return file, layout, fmt.Errorf("--profiles: %w", err)
	}
	return file, topics.Layout{
		Prefix: topics.Prefix(f.TopicPrefix), Partitions: f.Partitions, Profiles: file.Profiles, Sources: file.SourceTopics(),
		SourcePatterns: file.SourcePatterns(), MaxEventBytes: limit.MaxEventBytes,
	}, nil
}
