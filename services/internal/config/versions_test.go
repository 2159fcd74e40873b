package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/config"
)

// load takes the members of order.paid's entry, and of v1's from_next, which is on line 5. v2 has no conversions.
func load(t *testing.T, entry, fromNext string) (config.File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	yaml := "event_types:\n  order.paid: {" + entry + "}\npayload_versions:\n- name: v1\n  from_next: {" + fromNext + "}\n- name: v2\n- name: v3\n"
	require.NoError(t, os.WriteFile(path, []byte(yaml), 0o600))
	return config.Load(path)
}

const (
	newest     = `schema: {required: [id]}, example: {id: 7, total: 19.90}, validate: true`
	toNumber   = `order.paid: '{"number": data.id, "total": data.total}'`
	withSchema = newest + `, versions: {v1: {schema: {required: [number]}}}`
)

func TestTheCatalogueDescribesEachVersion(t *testing.T) {
	file, err := load(t, newest, toNumber)
	require.NoError(t, err)
	paid := file.EventTypes.Find("acme", "order.paid")
	assert.Equal(t, paid.Schema, paid.In("v2").Schema)
	assert.Equal(t, paid.Example, paid.In("v2").Example)
	assert.Contains(t, string(paid.In("v1").Example), `{"number":7,"total":19.90}`)
	assert.Nil(t, paid.In("v1").Schema)
	require.NoError(t, file.EventTypes.Validate(&hookferryv1.Event{Type: "order.paid", Data: []byte(`{"number": 1}`)}))
	assert.Equal(t, []string{"events of order.paid in v1 are not validated, because event_types.order.paid.versions.v1 has no schema; the type's own is that of v3"}, file.Warnings)

	file, err = load(t, newest+`, versions: {v1: {example: {total: 19.9, number: 7}}}`, toNumber)
	require.NoError(t, err)
	assert.Contains(t, string(file.EventTypes.Find("acme", "order.paid").In("v1").Example), `{"total":19.9,"number":7}`)
}

func TestAnEventIsValidatedInItsOwnVersion(t *testing.T) {
	file, err := load(t, withSchema, toNumber)
	require.NoError(t, err)
	assert.Empty(t, file.Warnings)
	validate := func(version, data string) error {
		return file.EventTypes.Validate(&hookferryv1.Event{Type: "order.paid", PayloadVersion: version, Data: []byte(data)})
	}
	require.NoError(t, validate("", `{"number": 1}`))
	require.NoError(t, validate("v2", `{"id": 1}`))
	require.ErrorContains(t, validate("", `{"id": 1}`), "in v1, which is the version of an event that names no payload_version")
	require.ErrorContains(t, validate("v3", `{"number": 1}`), "(by the schema of order.paid in v3)")
}

func TestAConversionThatDisagreesWithTheCatalogueIsRefused(t *testing.T) {
	const place = "config.yaml:5: payload_versions[0].from_next."
	for _, c := range []struct{ entry, fromNext, want string }{
		{newest, `order.paid: data.number`, place + "order.paid: on the catalogue's example, the sender could not convert this order.paid event from version v2 to v1"},
		{`example: {number: 7}`, toNumber, "That example must be in v2; if it has the shape of v1, move it and its schema to event_types.order.paid.versions.v1"},
		{withSchema, `order.*: '{"n": data.id}'`, place + "order.*: the example of order.paid, converted from v2 to v1, does not match the older schema: data: missing property 'number'"},
		{newest + `, versions: {v1: {example: {number: 7, total: 1990}}}`, toNumber, "differs from the older example: data.total has another value"},
		{withSchema, ``, "config.yaml:2: event_types.order.paid.versions.v1.schema: v1 has no from_next entry for order.paid"},
		{`schema: {required: [id]}, versions: {v2: {example: {}}}`, ``, "does not match the schema of v3"},
		{`versions: {v0: {}}`, ``, `"v0" is not a payload version`},
		{`versions: {v3: {}}`, ``, "is the newest version"},
		{`versions: {v1: {validate: true}}`, ``, "unknown key"},
		{newest, `order.payed: '1'`, place + "order.payed: matches no type in event_types; did you mean order.paid?"},
		{newest, `Order.Paid: '1'`, "did you mean order.paid?"},
		{newest, `orders.*: '1'`, "did you mean order.*?"},
	} {
		_, err := load(t, c.entry, c.fromNext)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAConversionWithoutAnExampleIsReported(t *testing.T) {
	file, err := load(t, ``, toNumber+`, order.pain: '1', user.*: '1', user.kept: data`)
	require.NoError(t, err)
	require.Len(t, file.Warnings, 3)
	assert.Contains(t, file.Warnings[0], "config.yaml:5: payload_versions[0].from_next.order.paid: is not checked")
}
