package eventtype

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// maxExampleBytes keeps a test event within the default size limit, and the portal's page small.
const maxExampleBytes = 256 << 10

// Read parses the config file's event_types section, and checks the versions' conversions on its examples. versions may be nil.
func Read(section setting.Value, versions *version.List) (*Catalog, error) {
	definitions, err := section.Members()
	if err != nil {
		return nil, err
	}
	c := &Catalog{byName: map[string]*Type{}, oldest: versions.Oldest()}
	for _, definition := range definitions {
		t, err := readType(definition, versions)
		switch {
		case err != nil:
			return nil, err
		case isPattern(t.Name):
			c.patterns = append(c.patterns, t)
		default:
			c.types, c.byName[t.Name] = append(c.types, t), t
		}
	}
	slices.SortFunc(c.types, func(a, b *Type) int { return cmp.Compare(a.Name, b.Name) })
	return c, nil
}

func isPattern(name string) bool { return strings.Contains(name, "*") }

// draft is a Type that is still being parsed.
type draft struct {
	Type
	hidden   bool
	newest   documents
	given    map[string]*documents
	versions *version.List
}

func readType(definition setting.Value, versions *version.List) (*Type, error) {
	if err := (endpoint.Subscription{definition.Name}).Check(); err != nil {
		return nil, definition.Errorf("%v", err)
	}
	d := draft{Type: Type{Name: definition.Name}, versions: versions}
	if err := definition.EachMember(d.set); err != nil {
		return nil, err
	}
	switch {
	case d.hidden && d.audience.Limited:
		return nil, definition.Errorf("has both hidden and tenants; keep hidden for no tenant, or tenants for only those")
	case d.Validated && d.newest.schema.json == nil:
		return nil, definition.Errorf("has validate, but no schema or schema_file")
	}
	if err := d.newest.compile(); err != nil {
		return nil, err
	}
	d.Schema, d.Example, d.compiled = d.newest.schema.json, d.newest.example.json, d.newest.compiled
	d.audience.Limited = d.audience.Limited || d.hidden
	return &d.Type, d.describeOlder(d.given, versions)
}

func (d *draft) set(key setting.Value) (err error) {
	if isPattern(d.Name) && key.Name != "hidden" && key.Name != "tenants" {
		return key.Errorf("a name with * takes only hidden and tenants")
	}
	switch key.Name {
	case "description":
		d.Description, err = key.Text("a text")
		d.Description = strings.TrimSpace(d.Description)
	case "versions":
		d.given, err = readOlder(key, d.versions)
	case "validate":
		d.Validated, err = key.Bool()
	case "retention":
		d.Retention, err = readRetention(key)
	case "hidden":
		d.hidden, err = key.Bool()
	case "tenants":
		d.audience, err = readAudience(key)
	default:
		err = d.newest.set(key, "description, schema, schema_file, example, example_file, validate, retention, hidden, tenants, versions")
	}
	return err
}

// documents are the schema and the example of one version. Either may be missing.
type documents struct {
	schema, example document
	compiled        *jsonschema.Schema
}

func (d *documents) set(key setting.Value, knownKeys string) error {
	switch key.Name {
	case "schema", "schema_file":
		return d.schema.read(key)
	case "example", "example_file":
		return d.example.read(key)
	}
	return key.Errorf("unknown key; the keys are %s", knownKeys)
}

func (d *documents) compile() (err error) {
	if len(d.example.json) > maxExampleBytes {
		return d.example.key.Errorf("has %d bytes; the limit is %d", len(d.example.json), maxExampleBytes)
	}
	if d.schema.json == nil {
		return nil
	}
	if d.compiled, err = compileSchema(d.schema.path, d.schema.json); err != nil {
		return d.schema.key.Errorf("%v", err)
	}
	if d.example.json != nil {
		if err := validate(d.compiled, d.example.json); err != nil {
			return d.example.key.Errorf("does not match the schema: %v", err)
		}
	}
	return nil
}

func readRetention(key setting.Value) (time.Duration, error) {
	keep, err := time.ParseDuration(key.Scalar())
	if err != nil || keep < time.Second {
		return 0, key.MustBe("a duration of 1s or more with a unit (s, m or h), such as 30m, or 168h for 7 days")
	}
	return keep, nil
}

func readAudience(key setting.Value) (Audience, error) {
	items, err := key.Items("[acme, globex]")
	audience := Audience{Limited: true}
	for _, item := range items {
		if item.IsNull() || eventrule.CheckTenant(item.Scalar()) != nil {
			return audience, item.MustBe("a tenant's name")
		}
		audience.Tenants = append(audience.Tenants, item.Scalar())
	}
	slices.Sort(audience.Tenants)
	return audience, err
}

// document is JSON from the config file, or from a file beside it.
type document struct {
	key  setting.Value
	path string
	json []byte
}

func (d *document) read(key setting.Value) (err error) {
	if d.json != nil {
		return key.Errorf("cannot stand beside %s; keep one", d.key.Name)
	}
	d.key, d.path = key, key.File()
	hint := ""
	switch {
	case strings.HasSuffix(key.Name, "_file"):
		if d.path, err = key.Path(); err != nil {
			return err
		}
		if d.json, err = readText(d.path); err != nil {
			return key.Errorf("%v", err)
		}
	case key.IsText():
		d.json, hint = bytes.TrimSpace([]byte(key.Scalar())), "; for the name of a file, use "+key.Name+"_file"
	default:
		d.json, err = key.JSON()
		return err
	}
	if err := checkJSON(d.json); err != nil {
		return key.Errorf("%v%s", err, hint)
	}
	return nil
}

// readText reads a file without the byte order mark and the final newline that editors add.
func readText(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	return bytes.TrimSpace(content), err
}
