package profile

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/headerrule"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// Read returns the built-in profiles together with those that a config file defines.
// defaultName is nil if the file names no default.
func Read(definitions []setting.Value, defaultName *setting.Value) (*Set, error) {
	b := builder{set: Builtin(), definitions: map[string]setting.Value{}}
	for _, definition := range definitions {
		if err := b.declare(definition); err != nil {
			return nil, err
		}
	}
	for _, definition := range definitions {
		if _, err := b.define(definition, nil); err != nil {
			return nil, err
		}
	}
	if defaultName != nil {
		chosen, err := b.follow(*defaultName, nil)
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
	definitions map[string]setting.Value
}

func (b builder) declare(definition setting.Value) error {
	if _, builtin := b.set.Lookup(definition.Name); builtin {
		return definition.Errorf(`is built in and cannot be redefined; choose another name and add "extends: %s"`, definition.Name)
	}
	if !validName.MatchString(definition.Name) {
		return definition.Errorf("a profile's name must be 1-64 of letters, digits and _ - . starting with a letter or digit")
	}
	b.definitions[definition.Name] = definition
	return nil
}

// define builds one profile. chain holds the unfinished profiles that extend it, to detect cycles.
func (b builder) define(definition setting.Value, chain []string) (*Profile, error) {
	if built, ok := b.set.Lookup(definition.Name); ok {
		return built, nil
	}
	p := *localoy()
	if extends, ok := definition.Lookup("extends"); ok {
		base, err := b.follow(extends, append(chain, definition.Name))
		if err != nil {
			return nil, err
		}
		p = *base
	}
	p.Name = definition.Name
	if err := definition.EachMember(p.override); err != nil {
		return nil, err
	}
	if name := p.conflictingHeader(); name != "" {
		return nil, definition.Errorf("legacy_signature sets %s, which is reserved for Hookferry's own signature and ids; "+
			"choose another header_prefix than %s, or another header", name, p.HeaderPrefix)
	}
	b.set.byName[p.Name] = &p
	return &p, nil
}

// conflictingHeader returns a header of the custom signature that would overwrite one of Hookferry's own, or else "".
func (p *Profile) conflictingHeader() string {
	if p.CustomSignature == nil {
		return ""
	}
	for _, name := range p.CustomSignature.Headers() {
		// The timestamped scheme leaves the webhook-* headers free.
		unused := p.Signature == SignatureTimestamped && !strings.HasPrefix(strings.ToLower(name), strings.ToLower(p.HeaderPrefix)+"-")
		if headerrule.Reserved(name, p.HeaderPrefix) && !unused {
			return name
		}
	}
	return ""
}

// follow returns the profile that reference names.
func (b builder) follow(reference setting.Value, chain []string) (*Profile, error) {
	name, err := reference.Text("the name of a profile")
	if err != nil {
		return nil, err
	}
	if start := slices.Index(chain, name); start >= 0 {
		return nil, reference.Errorf("makes a cycle: %s -> %s", strings.Join(chain[start:], " -> "), name)
	}
	if definition, ok := b.definitions[name]; ok {
		return b.define(definition, chain)
	}
	if builtin, ok := b.set.Lookup(name); ok {
		return builtin, nil
	}
	return nil, reference.Errorf("there is no profile %q; the profiles are %s", name, strings.Join(b.names(), ", "))
}

func (b builder) names() []string {
	names := slices.AppendSeq(Builtin().Names(), maps.Keys(b.definitions))
	slices.Sort(names)
	return names
}
