package event_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/event"
)

func record(value string, headers ...string) event.Message {
	message := event.FromValue([]byte(value))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, "=")
		message.AddRecordHeader(name, []byte(value))
	}
	return message
}

func binary(value string, headers ...string) event.Message {
	return record(value, append([]string{"ce_specversion=1.0", "CE_Tenant=acme", "ce_type=paid"}, headers...)...)
}

func structured(members string) event.Message {
	return record(`{"specversion": "1.0", "tenant": "acme", "type": "paid"` + members + `}`)
}

func TestDataOfEachFormat(t *testing.T) {
	for want, message := range map[string]event.Message{
		`[1.50, "<&>"]`: structured(`, "data": [1.50, "<&>"]`),
		`null`:          structured(``),
		`[1.50]`:        structured(`, "data_base64": "WzEuNTBd"`),
		`"[1.50]"`:      structured(`, "data_base64": "WzEuNTBd", "datacontenttype": "text/plain"`),
		"[ 2 ]\n":       binary("[ 2 ]\n", "content-type=Application/vnd.acme+JSON; charset=utf-8"),
		`"<a b=\"c\">"`: binary(`<a b="c">`, "content-type=application/xml"),
		`{"a":3}`:       binary("\x00\x00\x00\x00\x07" + `{"a":3}`),
		`4`:             record("\x00\x00\x00\x00\x07" + `{"tenant": "acme", "type": "paid", "data": 4}`),
		`5`:             record(`{"tenant": "acme", "type": "paid", "data": 5, "time": "noon", "specversion": "ours"}`),
	} {
		e, err := message.Parse()
		require.NoError(t, err, want)
		assert.Equal(t, want, string(e.GetData()))
		assert.Equal(t, "acme", e.GetTenant())
	}
}

func TestBadCloudEventsNameTheCause(t *testing.T) {
	for want, message := range map[string]event.Message{
		"extension attribute tenant":        record(`{"specversion": "1.0", "type": "paid"}`),
		"tenant: must not contain ' '":      binary("1", "ce_tenant=a b"),
		"specversion: is required":          record(`{"tenant": "acme"}`, "content-type=application/cloudevents+json"),
		"specversion: must be 1.0":          binary("1", "ce_specversion=2"),
		`time: "noon" is not`:               structured(`, "time": "noon"`),
		"data_base64: is given together":    structured(`, "data": 1, "data_base64": "MQ=="`),
		"data_base64: illegal":              structured(`, "data_base64": "!"`),
		"data: not valid JSON":              binary("{"),
		"data: is not valid UTF-8":          binary("\xff", "content-type=text/plain"),
		`content type "application/avro"`:   binary("1", "content-type=application/avro"),
		`"application/cloudevents+avro" is`: record("", "content-type=application/cloudevents+avro"),
		"POST /v1/events/batch":             record("[]", "content-type=application/cloudevents-batch+json"),
		"(schema id 263) around":            record("\x00\x00\x00\x01\x072"),
		"Avro container":                    record("Obj\x01\x04"),
	} {
		_, err := message.Parse()
		assert.ErrorContains(t, err, want)
	}
}

func TestHTTPAttributesArePercentDecoded(t *testing.T) {
	header := http.Header{"Ce-Specversion": {"1.0"}, "Ce-Tenant": {"a%40b"}, "Ce-Type": {"100%"}, "Content-Type": {"application/x-www-form-urlencoded"}}
	e, err := event.FromRequest(header, []byte("1")).Parse()
	require.NoError(t, err)
	assert.Equal(t, "a@b", e.GetTenant())
	assert.Regexp(t, `^100_-[0-9a-f]{16}$`, e.GetType())
}

func TestAnyCloudEventIsUsableOrHasAStorableReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		anything := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "1", "\xff", "text/plain", "2026-03-01T12:00:00Z"}))
		name := rapid.SampledFrom([]string{"ce_id", "ce_type", "ce_time", "ce_tenant", "ce_specversion", "content-type"}).Draw(t, "name")
		e, err := binary(anything.Draw(t, "data"), name+"="+anything.Draw(t, "attribute")).Parse()
		if err != nil {
			requireStorableReason(t, err)
			return
		}
		requireSurvivesProtobuf(t, e)
	})
}

func TestSplit(t *testing.T) {
	items, err := record("\uFEFF[ " + sample + ",\r\n7 ]\n").Split()
	require.NoError(t, err)
	require.Len(t, items, 2)
	assert.Equal(t, len(sample), items[0].Size())

	for body, want := range map[string]string{
		sample: "must be a JSON array", "[1,": "ends too early", "[1,]": "not valid JSON", "[1] 2": "more follows",
		"[" + strings.Repeat("1,", event.MaxBatchEvents) + "1]": "the limit is 1000",
	} {
		_, err := record(body).Split()
		assert.ErrorContains(t, err, want)
	}
}
