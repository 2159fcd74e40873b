package profile

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// Load returns the built-in profiles together with those of the YAML file at
// path. An empty path adds none. An error names the file, the line and the key.
func Load(path string) (*Set, error) {
	if path == "" {
		return Builtin(), nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the config file: %w", err)
	}
	root, err := parseYAML(path, content)
	if err != nil {
		return nil, err
	}
	var config configFile
	if err := config.read(root); err != nil {
		return nil, err
	}
	return config.build()
}

// configFile is the file's top-level keys, before any name in them is looked up.
type configFile struct {
	defaultProfile *setting
	profiles       []setting
}

func (c *configFile) read(root setting) error {
	sections, err := root.members()
	if err != nil {
		return err
	}
	for _, section := range sections {
		switch section.name {
		case "default_profile":
			c.defaultProfile = &section
		case "profiles":
			c.profiles, err = section.members()
		default:
			err = section.errorf("unknown key; the keys are default_profile, profiles")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *configFile) build() (*Set, error) {
	b := builder{set: Builtin(), definitions: map[string]setting{}}
	for _, definition := range c.profiles {
		if err := b.declare(definition); err != nil {
			return nil, err
		}
	}
	for _, definition := range c.profiles {
		if _, err := b.define(definition, nil); err != nil {
			return nil, err
		}
	}
	if c.defaultProfile != nil {
		chosen, err := b.follow(*c.defaultProfile, nil)
		if err != nil {
			return nil, err
		}
		b.set.fallback = chosen
	}
	return b.set, nil
}

// builder adds each profile to set after the one it extends, whatever their
// order in the file.
type builder struct {
	set         *Set
	definitions map[string]setting
}

func (b builder) declare(definition setting) error {
	if _, builtin := b.set.Lookup(definition.name); builtin {
		return definition.errorf(`is built in and cannot be redefined; choose another name and add "extends: %s"`, definition.name)
	}
	if !validName.MatchString(definition.name) {
		return definition.errorf("a profile's name must be 1-64 of letters, digits and _ - . starting with a letter or digit")
	}
	b.definitions[definition.name] = definition
	return nil
}

// define builds one profile. The profiles in waiting extend it and are not built yet.
func (b builder) define(definition setting, waiting []string) (*Profile, error) {
	if built, ok := b.set.Lookup(definition.name); ok {
		return built, nil
	}
	keys, err := definition.members()
	if err != nil {
		return nil, err
	}
	base, err := b.base(keys, append(waiting, definition.name))
	if err != nil {
		return nil, err
	}
	p := *base
	p.Name = definition.name
	for _, key := range keys {
		if err := p.override(key); err != nil {
			return nil, err
		}
	}
	b.set.byName[p.Name] = &p
	return &p, nil
}

func (b builder) base(keys []setting, waiting []string) (*Profile, error) {
	for _, key := range keys {
		if key.name == "extends" {
			return b.follow(key, waiting)
		}
	}
	return localoy(), nil
}

// follow returns the profile that reference names.
func (b builder) follow(reference setting, waiting []string) (*Profile, error) {
	name, err := reference.text("the name of a profile")
	if err != nil {
		return nil, err
	}
	if start := slices.Index(waiting, name); start >= 0 {
		return nil, reference.errorf("makes a cycle: %s -> %s", strings.Join(waiting[start:], " -> "), name)
	}
	if definition, ok := b.definitions[name]; ok {
		return b.define(definition, waiting)
	}
	if builtin, ok := b.set.Lookup(name); ok {
		return builtin, nil
	}
	return nil, reference.errorf("there is no profile %q; the profiles are %s", name, strings.Join(b.names(), ", "))
}

func (b builder) names() []string {
	names := Builtin().Names()
	for name := range b.definitions {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
