package payload_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

func convert(t *testing.T, conversion, data string) error {
	section, err := setting.Parse("versions.yaml", []byte(`[{name: v1, from_next: {a: '`+conversion+`'}}, {name: v2}]`))
	require.NoError(t, err)
	versions, err := version.Read(section)
	require.NoError(t, err)
	_, err = payload.Shape(versions, &endpoint.Endpoint{PayloadVersion: "v1"}, &hookferryv1.Event{Type: "a", PayloadVersion: "v2", Data: []byte(data)})
	return err
}

// A Kafka record has at least 512 KiB of room beside the largest event. A record that Kafka refuses holds up its partition.
func TestAConvertedBodyFitsInALogRecord(t *testing.T) {
	text := func(bytes int) string { return `"` + strings.Repeat("a", bytes) + `"` }
	require.NoError(t, convert(t, "[data, data]", text(300<<10)))
	err := convert(t, "[data, data]", text(400<<10))
	require.ErrorIs(t, err, expr.ErrTooLarge)
	require.Equal(t, delivery.ConversionError, payload.Reason(err))
}

func TestAFailedConversionAsksNothingOfThePartner(t *testing.T) {
	require.ErrorContains(t, convert(t, "data.id", "{}"), "no such key: id (line 1, column 5)")
}
