package event_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

func jsonWith(members string) event.Message {
	return event.FromValue([]byte(`{"type": "t", "data": 1, ` + members + `}`))
}

func binaryFor(tenant string) event.Message {
	return event.FromRequest(http.Header{"Ce-Specversion": {"1.0"}, "Ce-Type": {"t"}, "Ce-Tenant": {tenant}, "Ce-Payloadversion": {"v2"}}, []byte("1"))
}

func protobufOf(t *testing.T, e *hookferryv1.Event) event.Message {
	e.Type, e.Data, e.PayloadVersion = "t", []byte("1"), "v2"
	value, err := proto.Marshal(e)
	require.NoError(t, err)
	m := event.FromValue(value)
	m.AddRecordHeader(event.ContentTypeHeader, []byte(event.ProtobufContentType))
	return m
}

func TestEveryFormatHasListsBroadcastsAndVersions(t *testing.T) {
	const cloud = `"specversion": "1.0", "payloadversion": "v2", `
	for want, messages := range map[string][]event.Message{
		"|b 7|v2": {
			jsonWith(`"tenant": ["b", 7, "\u0062", "7"], "payload_version": "v2"`),
			event.FromValue([]byte(`{"Tenant": ["b", 7], "Type": "t", "Data": 1, "PayloadVersion": "v2"}`)),
			jsonWith(cloud + `"tenant": ["b", 7]`), jsonWith(cloud + `"tenant": "b, 7,b"`), jsonWith(cloud + `"tenant": "[\"b\", 7]"`),
			binaryFor("b,7"), binaryFor(`["b", "7"]`), protobufOf(t, &hookferryv1.Event{Tenants: []string{"b", "7", "b"}}),
		},
		"*||v2": {
			jsonWith(`"tenant": "*", "payloadVersion": "v2"`), jsonWith(cloud + `"tenant": "*"`), binaryFor("%2A"),
			protobufOf(t, &hookferryv1.Event{Tenant: "*"}),
		},
		"|b|2":      {jsonWith(`"tenant": ["b"], "payload_version": 2`)},
		"a||":       {jsonWith(`"tenant": "a", "tenants": ["b"], "payload_version": null`)},
		"a||\uFFFD": {jsonWith(`"tenant": "a", "payload_version": "` + "\xff" + `"`)},
	} {
		for i, message := range messages {
			e, err := message.Parse()
			require.NoError(t, err, "%s, %d", want, i)
			assert.Equal(t, want, e.GetTenant()+"|"+strings.Join(e.GetTenants(), " ")+"|"+e.GetPayloadVersion(), i)
		}
	}
}

func TestABadListIsRefusedInEveryFormat(t *testing.T) {
	for want, messages := range map[string][]event.Message{
		"tenant: the list is empty":           {jsonWith(`"tenant": [ ]`), binaryFor("[]")},
		"tenant: item 2 of the list is empty": {jsonWith(`"tenant": ["a", null]`), binaryFor("a,")},
		`tenant: item 2 of the list is "*"`:   {jsonWith(`"tenant": ["a", "*"]`), binaryFor("a,*")},
		"item 2 of the list must be a string": {jsonWith(`"tenant": ["a", ["b"]]`), jsonWith(`"tenant": ["a", 1.0]`), binaryFor(`["a", true]`)},
		"which is reserved":                   {binaryFor("a,hookferry"), protobufOf(t, &hookferryv1.Event{Tenants: []string{"hookferry"}})},
		"tenants: is given together":          {protobufOf(t, &hookferryv1.Event{Tenant: "a", Tenants: []string{"b"}})},
		`a list of tenants goes in "tenant"`:  {jsonWith(`"tenants": ["a"]`)},
		"tenant: must not contain ','":        {jsonWith(`"tenant": "a,b"`)},
	} {
		for i, message := range messages {
			_, err := message.Parse()
			require.ErrorContains(t, err, want, i)
		}
	}
	_, err := binaryFor("a,").CloudEvent()
	require.NoError(t, err, "a source may still override the tenant")
}

func TestACopyLacksOnlyTheOtherTenants(t *testing.T) {
	e := &hookferryv1.Event{
		Tenants: []string{"a", "b"}, Type: "t", Id: "1", OccurredAt: timestamppb.Now(), Data: []byte("1"),
		SearchKeys: []string{"k"}, OrderingKey: "k", PayloadVersion: "v2", ForwardedHeaders: map[string]string{"X-A": "b"},
	}
	copied := event.CopyFor("b", e)
	e.Tenant = "b"
	for fields, i := e.ProtoReflect().Descriptor().Fields(), 0; i < fields.Len(); i++ {
		require.True(t, e.ProtoReflect().Has(fields.Get(i)), "add %s to this test, and to ShallowCopy", fields.Get(i).Name())
	}
	e.Tenants = nil
	assert.True(t, proto.Equal(e, copied), copied)
}
