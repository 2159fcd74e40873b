package eventtype

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// In returns the entry as it is in a payload version. Its Schema is nil if the catalogue has none that is true of that version.
func (t *Type) In(versionName string) *Type {
	if older := t.older[versionName]; older != nil {
		return older
	}
	return t
}

// ExampleEvent is an event that has the example as its data. Its id and time are fixed, so that a conversion always gives the same result.
func (t *Type) ExampleEvent() *hookferryv1.Event {
	return &hookferryv1.Event{
		Type: t.Name, Id: "evt_example", OccurredAt: timestamppb.New(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)),
		Data: t.Example, PayloadVersion: t.version,
	}
}

// readOlder parses a type's versions key.
func readOlder(section setting.Value, versions *version.List) (map[string]*documents, error) {
	given := map[string]*documents{}
	return given, section.EachMember(func(entry setting.Value) error {
		if name, err := versions.Resolve(entry.Name); err != nil {
			return entry.Errorf("%v", err)
		} else if name == versions.Newest() {
			return entry.Errorf("is the newest version, whose schema and example go directly under the type")
		}
		own := &documents{}
		given[entry.Name] = own
		if err := entry.EachMember(func(key setting.Value) error { return own.set(key, "schema, schema_file, example, example_file") }); err != nil {
			return err
		}
		return own.compile()
	})
}

// describeOlder works out the type's entry in each older version, and so runs each conversion on its example.
func (t *Type) describeOlder(given map[string]*documents, versions *version.List) error {
	t.version, t.older = versions.Newest(), map[string]*Type{}
	next := t
	for _, v := range slices.Backward(versions.All()) {
		if v.Name == t.version {
			continue
		}
		older, err := next.stepDown(v, given[v.Name], versions)
		if err != nil {
			return err
		}
		t.older[v.Name], next = older, older
	}
	return nil
}

// stepDown returns the entry in v, the version before t's. own is what the config file says of it, or nil.
func (t *Type) stepDown(v *version.Version, own *documents, versions *version.List) (*Type, error) {
	older := *t
	older.version, older.older = v.Name, nil
	conversion := v.ConversionOf(t.Name)
	if v.Converts(t.Name) {
		older.Schema, older.compiled = nil, nil
		if t.Example != nil {
			converted, _, err := versions.Convert(t.ExampleEvent(), v.Name)
			if err != nil {
				return nil, conversion.Key.Errorf("on the catalogue's example, %v. That example must be in %s; if it has the shape of %s, "+
					"move it and its schema to event_types.%s.versions.%[3]s", err, t.version, v.Name, t.Name)
			}
			older.Example = converted.GetData()
		}
	}
	if own == nil {
		return &older, nil
	}
	if key, err := own.accepts(older.Example); err != nil && conversion != nil {
		return nil, conversion.Key.Errorf("the example of %s, converted from %s to %s, %v", t.Name, t.version, v.Name, err)
	} else if err != nil {
		return nil, key.Errorf("%s has no from_next entry for %s, so it gets the data of %s unchanged, and that example %v", v.Name, t.Name, t.version, err)
	}
	if own.compiled != nil {
		older.Schema, older.compiled = own.schema.json, own.compiled
	}
	if own.example.json != nil {
		older.Example = own.example.json
		if older.compiled != nil {
			if err := validate(older.compiled, older.Example); err != nil {
				return nil, own.example.key.Errorf("does not match the schema of %s, whose data %s gets unchanged: %v", t.version, v.Name, err)
			}
		}
	}
	return &older, nil
}

// accepts checks the data that a version really gets against its own schema and example. It returns the key that disagrees.
func (d *documents) accepts(data []byte) (setting.Value, error) {
	if data == nil {
		return setting.Value{}, nil
	}
	if d.compiled != nil {
		if err := validate(d.compiled, data); err != nil {
			return d.schema.key, fmt.Errorf("does not match the older schema: %w", err)
		}
	}
	if d.example.json == nil {
		return setting.Value{}, nil
	}
	var problems []string
	for _, change := range version.Compare(d.example.json, data) {
		problems = append(problems, change.String())
	}
	if problems == nil {
		return setting.Value{}, nil
	}
	return d.example.key, errors.New("differs from the older example: " + summarize(problems))
}
