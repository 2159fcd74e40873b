package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

func TestHeadersAndKeysAreReadAsText(t *testing.T) {
	r := reader(t, byKey, `filter: headers.kind == "order"`, `type: headers.kind + "." + headers["state"]`, "id: headers.?ref", "time: headers.at")
	written := record("1", `kind="order"`, "state= paid ", `ref="1042"`, `at="2026-03-01T12:00Z"`, "unread=\x00\x01")
	for _, key := range []string{`"acme"`, "acme  ", `{"schema":{"type":"string"},"payload":"acme"}`, "\x00\x00\x00\x00\x07\"acme\""} {
		written.Key = []byte(key)
		e, err := r.Read(written)
		require.NoError(t, err, key)
		assert.Equal(t, []string{"acme", "order.paid", "1042"}, []string{e.GetTenant(), e.GetType(), e.GetId()})
		assert.EqualValues(t, 1772366400, e.GetOccurredAt().GetSeconds())
		assert.Equal(t, "acme", r.Origins(written)[0].MappedNames(written).Tenant)
	}
}

func TestAHeaderWithControlBytesIsADeadLetterOnceItIsRead(t *testing.T) {
	for field, line := range map[string]string{
		"filter": `filter: headers.kind == "order"`, "id": "id: headers.?kind", "time": `time: headers[?"kind"].orValue("")`,
	} {
		_, err := reader(t, byKey, paid, line).Read(record("1", "kind=order\x00"))
		require.ErrorContains(t, err, field+`: the header "kind": `)
		assert.ErrorContains(t, err, "has control bytes")
	}
}

func TestATypeFromTheValueLosesItsPadding(t *testing.T) {
	r := reader(t, byKey, "type: value")
	for value, want := range map[string]string{`"order.paid   "`: "order.paid", `"Order Paid"`: "Order_Paid-f64158a2d4dccadd"} {
		e, err := r.Read(record(value))
		require.NoError(t, err)
		assert.Equal(t, want, e.GetType())
	}
}

func TestBinaryKeysStayDistinctIDs(t *testing.T) {
	r, seen := reader(t, `tenant: '"acme"'`, paid, "id: key"), map[string]bool{}
	for _, key := range []string{"\x00\x00\x04\n", "\x00\x00\x04\r", "123\n", "123\r", "\x00\x00\x00\x00\x07\"a\"", "\x00\x00\x00\x00\x08\"a\""} {
		written := record("1")
		written.Key = []byte(key)
		e, err := r.Read(written)
		require.NoError(t, err)
		seen[e.GetId()] = true
	}
	assert.Len(t, seen, 6)
}

func TestTimesInTheValue(t *testing.T) {
	r := reader(t, byKey, paid, "time: value.at")
	for _, at := range []string{`[2026,3,1,12,0]`, `{"seconds":1772366400,"nanos":0}`, `1772366400000000000`, `"2026-03-01 12:00:00 UTC"`} {
		e, err := r.Read(record(`{"at": ` + at + `}`))
		require.NoError(t, err, at)
		assert.EqualValues(t, 1772366400, e.GetOccurredAt().GetSeconds())
	}
	for _, at := range []string{`[2026,3,1,12,"0"]`, `[2026,3,1,12,0.5]`, `[2026,3,1,null,0]`, `{"seconds":{}}`} {
		_, err := r.Read(record(`{"at": ` + at + `}`))
		assert.ErrorContains(t, err, "time: an array or an object is a time only if", at)
	}
}

func TestABinaryHeaderCanBeTestedFor(t *testing.T) {
	r := reader(t, byKey, paid, "filter: has(headers.attempt) && !has(headers.replay) && has(value.total)")
	_, err := r.Read(record(`{"total": 1}`, "attempt=\x00\x00\x00\x01"))
	require.NoError(t, err)
	_, err = r.Read(record(`{"total": 1}`, "attempt=1", "replay=\x01"))
	assert.ErrorIs(t, err, source.Filtered)
}

func TestAnIDExpressionKeepsACloudEventsOwnID(t *testing.T) {
	written := record("1", "ce_specversion=1.0", "ce_type=paid", "ce_source=/shop", "ce_id=1042")
	e, err := reader(t, "format: cloudevents", byKey).Read(written)
	require.NoError(t, err)
	assert.Equal(t, "1042-216db6ef26c46a69", e.GetId())
	e, err = reader(t, "format: cloudevents", byKey, "id: headers.ce_id").Read(written)
	require.NoError(t, err)
	assert.Equal(t, "1042", e.GetId())
}

func TestAValueInsideAStringIsNamedAsTheCause(t *testing.T) {
	const note, text = "The value is JSON inside a string", `"{\"shop\": \"acme\"}"`
	for _, r := range []onlySource{reader(t, "tenant: value.shop", paid), reader(t, byKey, paid, "data: value.shop")} {
		for _, value := range []string{text, `{"schema": {"type": "string"}, "payload": ` + text + `}`} {
			_, err := r.Read(record(value))
			require.ErrorContains(t, err, note, value)
		}
		for _, value := range []string{`"acme"`, `"executed"`, `"{name} paid"`, `{"schema": {}, "payload": {"shop": "acme"}}`} {
			_, err := r.Read(record(value))
			require.Error(t, err)
			assert.NotContains(t, err.Error(), note, value)
		}
	}
	e, err := reader(t, byKey, paid).Read(record(text))
	require.NoError(t, err)
	assert.Equal(t, text, string(e.GetData()))
}
