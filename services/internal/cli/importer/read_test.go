package importer

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/client"
)

const clean = `tenant,external_id,url,secret,event_types,description,headers,rate_limit
acme,007,https://acme.example/in,"s3cr3t,""x""",order.paid order.*,Zürich,X-Key: 1,0.5
42,12345678901234567890,https://globex.example/in,,,,,
`

var cleanItems = []item{
	{Tenant: "acme", ExternalID: "007", EndpointSettings: client.EndpointSettings{
		URL: new("https://acme.example/in"), Secret: new(`s3cr3t,"x"`), EventTypes: []string{"order.paid", "order.*"},
		Description: new("Zürich"), Headers: map[string]string{"X-Key": "1"}, RateLimit: new(0.5),
	}},
	{Tenant: "42", ExternalID: "12345678901234567890", EndpointSettings: client.EndpointSettings{
		URL: new("https://globex.example/in"), EventTypes: []string{},
		Description: new(""), Headers: map[string]string{}, RateLimit: new(0.0),
	}},
}

func items(t require.TestingT, text string, ignored ...string) (all []item) {
	rows, err := read(strings.NewReader(text), ignored)
	require.NoError(t, err, text)
	for _, r := range rows {
		require.NoError(t, r.err, text)
		all = append(all, r.item)
	}
	return all
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const spreadsheet = `Tenant;External ID;URL;Secret;Event Types;Description;Headers;rateLimit;
 acme ;"=""007""";https://acme.example/in;"s3cr3t,""x""";{order.paid,order.*};Zürich;"{""X-Key"": ""1""}";0,5;
;;;;;;;;
42;12345678901234567890;https://globex.example/in;;;;;;`
	const first = `{"tenant": "acme", "external_id": "007", "url": "https://acme.example/in", "secret": "s3cr3t,\"x\"",
		"event_types": ["order.paid", "order.*"], "description": "Z\u00fcrich", "headers": {"X-Key": "1"}, "rate_limit": 0.5}`
	const second = `{"tenant": 42, "externalId": 12345678901234567890, "url": "https://globex.example/in", "secret": null,` +
		`"event_types": [], "description": "", "headers": {}, "rate_limit": 0}`
	header, body, _ := strings.Cut(clean, "\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(spreadsheet, ";", "\t"))
	require.NoError(t, err)
	for _, text := range []string{
		clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), "Our partners\n\n" + clean + "\n\n",
		header + "\n" + strings.Replace(body, "\n", "\n\uFEFF"+header+"\n", 1), spreadsheet, "sep=;\n" + spreadsheet, utf16,
		first + "\n\n" + second, "\uFEFF[\r\n" + first + ",\r\n" + second + "\r\n]\r\n", "[" + first + "," + second + "]",
	} {
		require.Equal(t, cleanItems, items(t, text), text)
	}
}

func TestAnyTextSurvivesBothFormats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "<" + rapid.StringMatching(`[a-zé😀,;|"'=\t\n {}\[\]\\]*`).Draw(t, "text") + ">"
		var table strings.Builder
		writer := csv.NewWriter(&table)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter"), rapid.Bool().Draw(t, "crlf")
		require.NoError(t, writer.WriteAll([][]string{{"secret", "tenant", "external_id"}, {text, "acme", "1"}}))
		want := []item{{Tenant: "acme", ExternalID: "1", EndpointSettings: client.EndpointSettings{Secret: &text}}}
		array, err := json.Marshal(want)
		require.NoError(t, err)
		require.Equal(t, want, items(t, table.String()))
		require.Equal(t, want, items(t, string(array)))
	})
}

func TestABadRowIsNamedAndTheOthersAreRead(t *testing.T) {
	for text, want := range map[string][]string{
		"tenant,external_id,secret,rate_limit\n" +
			"a,1,\"hunter2,\n" + "a,2,\"two\nlines\",\n" + "a,2,hunter2,\n" + "a,3,1.23457E+15,\n" + "a,4,hunter2,1.000\n" +
			"a,5,,hunter2\n" + "a,6,hunter2,1,more\n" + "a,7\n" + "a,8,hunter2\xe9,\n" + "a,9,,\n": {
			"line 2: a quote is out of place", "line 3: <nil>", "line 5: external_id: line 3 has the same", "line 6: secret: a spreadsheet has rounded it",
			"line 7: rate_limit: 1.000 may be thousands", "line 8: rate_limit: must be a number", "line 9: cell 5 has no heading",
			"line 10: the row ends before its secret", "line 11: secret: is not UTF-8", "line 12: <nil>",
		},
		"tenant,external_id,secret\na,1,1.2345678901234567e+19\n": {"line 2: secret: a spreadsheet has rounded it"},
		`{"tenant": "a", "secret": "hunter2` + "\n" + `{"tenant": "a"} 7` + "\n" + `{"secrets": "hunter2"}` + "\n" + `{"secret": ["hunter2"]}` + "\n" +
			`{"url": "a", "URL": "b"}` + "\n" + `{"max_concurrency": 1.5}` + "\n" + `{"event_types": [1]}` + "\n" + `{"secret": hunter2}`: {
			"line 1: not valid JSON, at its byte 35; reading goes on at line 2", "line 2: <nil>", "line 2, item 2: must be an object",
			`line 3: "secrets" is not a field`, "line 4: secret: must be a text", "line 5: url: is given twice", "line 6: max_concurrency: must be a whole number",
			"line 7: event_types: must be an array of texts", "line 8: not valid JSON",
		},
		"tenant,external_id\n42.0,1\n": {`line 2: tenant: looks like a whole number that an export gave a ".0"`},
		"tenant,external_id,event_types\na,1,NULL\nNone,2,\na,3,null.created\n": {
			"line 2: event_types: looks like an export's word for no value", "line 3: tenant: looks like", "line 4: <nil>",
		},
		`{"external_id": 1042.0}`:    {"line 1: external_id: must be a text, or a whole number"},
		"[\n {\"tenant\": \"a\"},\n": {"line 2: <nil>", "line 3: the array is not closed"},
	} {
		rows, err := read(strings.NewReader(text), nil)
		require.NoError(t, err)
		require.Len(t, rows, len(want))
		for i, r := range rows {
			require.Contains(t, fmt.Sprint(r.position, ": ", r.err), want[i])
			require.NotContains(t, fmt.Sprint(r.err), "hunter2")
		}
	}
}

func TestAFileThatCannotBeTrustedIsRefusedWhole(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                 "is empty",
		"acme,1,hunter2\n":                    "header row that names tenant and external_id",
		"tenant,external_id,secrte\na,1,b\n":  `line 1: "secrte" is not a field of an endpoint; rename it, or name it in --ignore`,
		"tenant,external_id,url,URL\na,1,b,c": "two columns are named url",
		"PK\x03\x04":                          "save it as CSV",
	} {
		_, err := read(strings.NewReader(text), nil)
		require.ErrorContains(t, err, want)
	}
	require.Equal(t, []item{{Tenant: "a", ExternalID: "1"}}, items(t, "tenant,Created At,external_id,secret\na,2020,1,hunter2", "created_at", "secret"))
}
