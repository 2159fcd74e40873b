//go:build chaos && linux

package chaos

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
)

const (
	avroTopic = "orders"
	// avroEvery is how many steady events there are for each that goes through the Avro source, if it is healthy.
	avroEvery = 4
	avroBurst = 200
)

var registryOutage = round{name: "schema registry down", faults: 1, inject: (*run).cutRegistry}

// avroSource is a source whose records need a schema registry.
type avroSource struct {
	registry *registrytest.Registry
	// steady is the schema of the steady events. While it is nil, none of them goes through the source.
	steady   atomic.Pointer[registrytest.AvroWriter]
	versions int
}

func newAvroSource(t *testing.T) *avroSource {
	s := &avroSource{registry: registrytest.New(t)}
	s.steady.Store(s.nextVersion())
	return s
}

func (s *avroSource) config() string {
	return s.registry.Config() +
		`sources: [{topic: ` + avroTopic + `, start: earliest, format: schema_registry, tenant: value.tenant, type: value.type, id: value.id, data: value.data}]` + "\n"
}

// nextVersion registers a schema that no fan-out has cached.
func (s *avroSource) nextVersion() *registrytest.AvroWriter {
	s.versions++
	return s.registry.Avro(avroTopic+"-value", fmt.Sprintf(`{"type": "record", "name": "Event%d", "fields": [
		{"name": "tenant", "type": "string"}, {"name": "type", "type": "string"}, {"name": "id", "type": "string"},
		{"name": "data", "type": {"type": "record", "name": "Data", "fields": [{"name": "pad", "type": "string"}, {"name": "n", "type": "long"}]}}]}`,
		s.versions))
}

// useSource creates the source's topic, and sends a share of the steady events through it.
func (r *run) useSource(s *avroSource) {
	_, err := r.admin.CreateTopic(r.t.Context(), 4, int16(len(r.back.brokers)), nil, avroTopic)
	require.NoError(r.t, err)
	r.source = s
}

// steadySchema returns the schema for the steady event with that index, or nil if it goes to the events topic.
func (r *run) steadySchema(index int, k kind) *registrytest.AvroWriter {
	if r.source == nil || k != healthy || index%avroEvery != 0 {
		return nil
	}
	return r.source.steady.Load()
}

func (r *run) produceAvro(schema *registrytest.AvroWriter) {
	number, event := r.newEvent(healthy)
	r.send(number, &kgo.Record{Topic: avroTopic, Key: []byte(strconv.Itoa(number)), Value: schema.FromJSON(event)})
}

// cutRegistry brings the registry back only after other events have been delivered without it. Meanwhile records come with a new
// schema, and a fan-out is replaced, so that waiting partitions move to an empty cache.
func (r *run) cutRegistry() {
	ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
	defer cancel()
	schema := r.source.nextVersion()
	r.source.steady.Store(nil)
	r.source.registry.Down()
	for range avroBurst {
		r.produceAvro(schema)
	}
	r.current().unnoticed = !eventually(ctx, func() bool {
		status := r.fleet.client().Call(r.t, "GET /v1/status", "")
		return status.Status == http.StatusOK && strings.Contains(status.Body, `"reason":"registry"`)
	})
	r.fleet.scale(fanout, 1)
	r.fleet.scale(fanout, 2)
	// Long enough for the new owners to hold their partitions.
	time.Sleep(outageTime)

	from := r.recorder.size()
	r.burst(healthy, 2*kinds[healthy].endpoints)
	to, produced := r.recorder.size(), r.produced.Load()
	r.current().stalled = !eventually(ctx, func() bool { return r.produceDone.Load() >= produced }) || !r.awaitCompleted(ctx, from, to, healthy)

	r.source.registry.Up()
	r.source.steady.Store(schema)
}

// countDeadLetters counts the records of the dead topic. Every event of a run is valid.
func (r *run) countDeadLetters() (count int) {
	ends, err := r.admin.ListEndOffsets(r.t.Context(), prefix.Dead())
	require.NoError(r.t, err)
	require.NoError(r.t, ends.Error())
	for _, end := range ends[prefix.Dead()] {
		count += int(end.Offset)
	}
	return count
}
