package version

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// maxVersions bounds the steps of one conversion.
const maxVersions = 100

// validName keeps a name safe in a header and in a URL.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Read parses the config file's payload_versions section. It returns nil if that is empty.
func Read(section setting.Value) (*List, error) {
	if section.IsNull() {
		return nil, nil
	}
	items, err := section.Items("[{name: v1}, {name: v2}]")
	if err != nil || len(items) == 0 {
		return nil, err
	}
	if len(items) > maxVersions {
		return nil, section.Errorf("has %d versions; the limit is %d", len(items), maxVersions)
	}
	l := &List{}
	for _, item := range items {
		v := &Version{}
		if err := item.EachMember(v.set); err != nil {
			return nil, err
		}
		if v.Name == "" {
			return nil, item.Errorf("needs a name, such as v1 or 2026-03-01")
		}
		if slices.ContainsFunc(l.versions, func(earlier *Version) bool { return strings.EqualFold(earlier.Name, v.Name) }) {
			return nil, item.Errorf("the name %s is listed twice", v.Name)
		}
		l.versions = append(l.versions, v)
	}
	if newest := l.versions[len(items)-1]; len(newest.Conversions) > 0 {
		return nil, newest.Conversions[0].Key.Errorf(
			"%s is the newest version, so it has no next one; list the versions oldest first, and put from_next under the older one", newest.Name)
	}
	for i, v := range l.versions {
		for _, c := range v.Conversions {
			c.from, c.to = l.versions[i+1].Name, v.Name
		}
	}
	return l, nil
}

func (v *Version) set(key setting.Value) (err error) {
	switch key.Name {
	case "name":
		if v.Name = key.Scalar(); key.IsNull() || !validName.MatchString(v.Name) {
			err = key.MustBe("1-64 letters, digits and . _ -, starting with a letter or digit")
		}
	case "description":
		v.Description, err = key.Text("a text")
		v.Description = strings.TrimSpace(v.Description)
	case "from_next":
		v.byType = map[string]*Conversion{}
		err = key.EachMember(v.addConversion)
		slices.SortFunc(v.patterns, func(a, b *Conversion) int { return cmp.Compare(len(b.Type), len(a.Type)) })
	default:
		err = key.Errorf("unknown key; the keys are name, description, from_next")
	}
	return err
}

func (v *Version) addConversion(key setting.Value) error {
	if err := (endpoint.Subscription{key.Name}).Check(); err != nil {
		return key.Errorf("%v", err)
	}
	// Of two prefixes that match, one is the longer. Two patterns of any other kind could both fit equally well.
	if strings.Contains(strings.TrimSuffix(key.Name, "*"), "*") {
		return key.Errorf("a * can only end the name, as in order.*")
	}
	// Without quotes, YAML takes an expression's braces for its own.
	expression, err := key.Text(`an expression in single quotes, such as '{"number": data.id}'`)
	if err != nil {
		return err
	}
	c := &Conversion{Type: key.Name, Key: key}
	if c.program, err = language.Compile(expression); err != nil {
		return key.Errorf("%v", err)
	}
	v.Conversions = append(v.Conversions, c)
	if c.IsPattern() {
		v.patterns = append(v.patterns, c)
	} else {
		v.byType[c.Type] = c
	}
	return nil
}
