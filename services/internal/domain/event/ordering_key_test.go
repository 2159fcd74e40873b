package event_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

func TestOrderingKeysInJSON(t *testing.T) {
	const native, cloud = `"tenant": "a", "type": "b", "data": 1, `, `"specversion": "1.0", "tenant": "a", "type": "b", `
	long := strings.Repeat("é", eventrule.MaxOrderingKeyBytes/2+1)
	for members, want := range map[string]string{
		native + `"ordering_key": "pay 1"`:                          "pay 1",
		native + `"orderingKey": 1042`:                              "1042",
		native + `"orderingKey": "` + long + `"`:                    eventrule.HashOrderingKey(long),
		native + `"orderingKey": [1], "ordering_key": "k"`:          "k",
		native + `"ordering_key": null`:                             "",
		native + `"partitionkey": "ignored"`:                        "",
		`"Tenant": "a", "Type": "b", "Data": 1, "OrderingKey": "k"`: "k",
		cloud + `"partitionkey": "k"`:                               "k",
		cloud + `"partitionkey": 1.5`:                               "1.5",
		cloud + `"partitionkey": "` + long + `"`:                    eventrule.HashOrderingKey(long),
	} {
		e, err := event.FromValue([]byte("{" + members + "}")).Parse()
		require.NoError(t, err, members)
		assert.Equal(t, want, e.GetOrderingKey(), members)
		assert.Equal(t, want, event.CopyFor("other", e).GetOrderingKey())
	}
	for value, cause := range map[string]string{
		`"` + long + `"`: "has 258 bytes; the limit is 256", `"a\u0000"`: "contains a control character", `["a"]`: "must be a string or an integer",
	} {
		_, err := event.ParseJSON([]byte("{" + native + `"ordering_key": ` + value + "}"))
		require.ErrorContains(t, err, "ordering_key: "+cause)
	}
}

func TestAnyPartitionKeyHeaderGivesAValidOrderingKey(t *testing.T) {
	keyOf := func(t require.TestingT, header []byte) string {
		message := event.FromValue([]byte("1"))
		for name, value := range map[string]string{"specversion": "1.0", "tenant": "a", "type": "b", "partitionkey": string(header)} {
			message.AddRecordHeader("ce_"+name, []byte(value))
		}
		e, err := message.Parse()
		require.NoError(t, err)
		return e.GetOrderingKey()
	}
	assert.Equal(t, "pay_1", keyOf(t, []byte(`"pay_1"`)))
	assert.Equal(t, "0x00ff", keyOf(t, []byte{0, 0xff}))
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 2*eventrule.MaxOrderingKeyBytes).Draw(t, "size")
		key := keyOf(t, rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "header"))
		require.NoError(t, eventrule.CheckOrderingKey(key))
		require.Equal(t, key, eventrule.FitOrderingKey(key))
	})
}

func TestAProtobufEventsOrderingKeyIsChecked(t *testing.T) {
	value, err := proto.Marshal(&hookferryv1.Event{Tenant: "a", Type: "b", Data: []byte("1"), OrderingKey: "a\nb"})
	require.NoError(t, err)
	_, err = event.ParseProto(value)
	require.EqualError(t, err, "ordering_key: contains a control character")
}
