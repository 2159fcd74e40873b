// Package config reads the file given by --config.
package config

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// File is the parsed config file, with defaults for what it leaves out.
type File struct {
	Profiles   *profile.Set
	Sources    []*source.Source
	EventTypes *eventtype.Catalog
	// Registry is nil if the file has no schema_registry.
	Registry *registry.Client
	// Versions is nil if the file lists no payload versions.
	Versions *version.List
	// Warnings are about what is allowed, but may not be what the operator means.
	Warnings []string
}

// Load reads the file at path, or returns the defaults if path is empty. An error names the file, the line and the key.
func Load(path string) (file File, err error) {
	root, err := setting.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	// The catalogue refers to the versions, wherever in the file they stand.
	if section, ok := root.Lookup("payload_versions"); ok {
		if file.Versions, err = version.Read(section); err != nil {
			return File{}, err
		}
	}
	if section, ok := root.Lookup("schema_registry"); ok {
		if file.Registry, err = registry.Read(section); err != nil {
			return File{}, err
		}
	}
	var profiles []setting.Value
	var defaultProfile *setting.Value
	err = root.EachMember(func(section setting.Value) (err error) {
		switch section.Name {
		case "default_profile":
			defaultProfile = &section
		case "profiles":
			profiles, err = section.Members()
		case "sources":
			file.Sources, err = source.Read(section, file.Registry)
		case "event_types":
			file.EventTypes, err = eventtype.Read(section, file.Versions)
		case "payload_versions", "schema_registry": // Read above.
		default:
			err = section.Errorf("unknown key; the keys are default_profile, profiles, sources, event_types, payload_versions, schema_registry")
		}
		return err
	})
	if err != nil {
		return File{}, err
	}
	if file.Warnings, err = file.EventTypes.CheckCoverage(file.Versions); err != nil {
		return File{}, err
	}
	if file.Profiles, err = profile.Read(profiles, defaultProfile); err != nil {
		return File{}, err
	}
	return file, source.CheckHeaders(file.Sources, file.Profiles)
}

// SourcePatterns lists the sources' topic patterns, each once.
func (f File) SourcePatterns() (patterns []*topics.Pattern) {
	for _, s := range f.Sources {
		if s.Pattern != nil && !slices.ContainsFunc(patterns, func(other *topics.Pattern) bool { return other.String() == s.Selector() }) {
			patterns = append(patterns, s.Pattern)
		}
	}
	return patterns
}

// SourceTopics lists the topics that sources name, each once.
func (f File) SourceTopics() (names []string) {
	for _, s := range f.Sources {
		if s.Topic != "" && !slices.Contains(names, s.Topic) {
			names = append(names, s.Topic)
		}
	}
	return names
}
