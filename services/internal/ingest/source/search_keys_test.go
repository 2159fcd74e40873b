package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

const order = `{"no": 1042, "big": 123456789012345678901234, "double": 1042.0, "huge": 1e30, "none": null, "mail": "kim@example.com",
	"items": [{"sku": "A-1"}, {"sku": ""}, {"sku": 7}], "many": [1,2,3,4,5,6,7,8,9,10,11], "nul": "a\u0000"}`

func TestAMappingGivesSearchKeys(t *testing.T) {
	for expression, want := range map[string][]string{
		`value.no`:     {"1042"},
		`value.big`:    {"123456789012345678901234"},
		`value.double`: {"1042"},
		`value.none`:   nil,
		`value.?gone`:  nil,
		`key`:          {"acme"},
		`[key, "x"]`:   {"acme", "x"},
		`[value.no, value.none, value.mail, ?value.?gone]`: {"1042", "kim@example.com"},
		`[value.?no, value.?gone]`:                         {"1042"},
		`value.items.map(item, item.sku)`:                  {"A-1", "7"},
	} {
		e, err := reader(t, byKey, paid, "search_keys: '"+expression+"'").Read(record(order))
		require.NoError(t, err, expression)
		assert.Equal(t, want, e.GetSearchKeys(), expression)
	}
	for expression, cause := range map[string]string{
		`value.many`:  "has 11 keys; the limit is 10",
		`value.items`: "each key must be a string or a number, not of the type map",
		`value.nul`:   "key 1 contains a NUL",
		`value.huge`:  "too large to be exact",
		`value.gone`:  "no such key: gone",
	} {
		_, err := reader(t, byKey, paid, "search_keys: "+expression).Read(record(order))
		require.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, "search_keys: ")
	}
}

func TestSearchKeysMayBeAListInTheConfigFile(t *testing.T) {
	r := reader(t, byKey, paid, `search_keys: [value.no, 'value.?gone', 'value.items.map(item, item.sku)']`)
	e, err := r.Read(record(order))
	require.NoError(t, err)
	assert.Equal(t, []string{"1042", "A-1", "7"}, e.GetSearchKeys())

	_, err = load(t, "sources: [{topic: a, start: latest, format: hookferry, search_keys: value.no > 1}]")
	assert.ErrorContains(t, err, "search_keys: must give a string, but gives bool")
}

func TestAMappingReplacesARecordsOwnSearchKeys(t *testing.T) {
	r := reader(t, "format: hookferry", "search_keys: value.data.?no")
	for data, want := range map[string]string{`{"no": 7}`: "7", `{}`: "own"} {
		e, err := r.Read(record(`{"tenant": "acme", "type": "paid", "search_keys": ["own"], "data": ` + data + `}`))
		require.NoError(t, err)
		assert.Equal(t, []string{want}, e.GetSearchKeys())
	}
}

func TestAnUnusableRecordStillHasItsMappedNames(t *testing.T) {
	r := reader(t, byKey, paid, "id: value.mail", "time: value.gone")
	assert.Equal(t, source.Names{Tenant: "acme", ID: eventrule.FitID("kim@example.com"), Type: "paid"}, r.Origins(record(order))[0].MappedNames(record(order)))
}
