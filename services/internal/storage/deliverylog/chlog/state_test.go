package chlog

import (
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// fill sets every field.
func fill(m protoreflect.Message) {
	for i, fields := 0, m.Descriptor().Fields(); i < fields.Len(); i++ {
		switch field := fields.Get(i); {
		case field.IsList():
			fill(m.Mutable(field).List().AppendMutable().Message())
		case field.Message() != nil:
			fill(m.Mutable(field).Message())
		default:
			m.Set(field, map[protoreflect.Kind]protoreflect.Value{
				protoreflect.StringKind: protoreflect.ValueOf("a"), protoreflect.BytesKind: protoreflect.ValueOf([]byte("b")),
				protoreflect.Int32Kind: protoreflect.ValueOf(int32(1)), protoreflect.Int64Kind: protoreflect.ValueOf(int64(2)),
				protoreflect.BoolKind: protoreflect.ValueOf(true), protoreflect.EnumKind: protoreflect.ValueOfEnum(1),
			}[field.Kind()])
		}
	}
}

// splitState copies field by field, so this fails when a message gains one.
func TestSplitStateLosesNothingAndSetsApartWhatRemovalStrips(t *testing.T) {
	state := &hookferryv1.DeliveryState{}
	fill(state.ProtoReflect())
	state.Id, state.EndpointId = "", ""
	state.NextAttemptAt.Nanos = 1e6 // It is kept to the millisecond.
	meta, body := splitState(state, state.GetAttempt(), state.GetAttempt().GetRequest().GetBody())

	stripped := proto.CloneOf(state)
	deliverylog.StripState(stripped)
	require.True(t, proto.Equal(stripped, meta), meta)
	proto.Merge(meta, body)
	require.True(t, proto.Equal(state, meta), meta)
}
