package compat_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

var urlPath = regexp.MustCompile(`("url": ?"http://[^/"]+)/[^"]+`)

func TestEveryReleasesLogIsProjected(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was recording) {
		s := f.start(t)
		produce(t, s, f.records(t, prefix+".log", prefix+".dead"))
		awaitResponses(t, s, was.logWithoutEndpoints())
	})
}

// logWithoutEndpoints is Log as a system without the endpoints gives it. The projector stores no URL's path.
func (r recording) logWithoutEndpoints() map[string]json.RawMessage {
	responses := map[string]json.RawMessage{}
	for path, response := range r.Log {
		responses[path] = urlPath.ReplaceAll(response, []byte("$1/********"))
	}
	return responses
}

func TestEveryReleasesDeliveriesAndRetriesAreSent(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was recording) {
		s := f.start(t)
		for _, paused := range was.Paused {
			receiver := rig.NewReceiver(t, http.StatusOK)
			id := create(t, s.Tenant(t, paused.tenant()), receiver.URL, paused.Settings).ID
			records := slices.DeleteFunc(f.records(t, prefix+".deliveries", prefix+".retry."), func(r record) bool { return string(r.Key) != paused.ID })
			// All ids have one length, so the records stay valid.
			for i, r := range records {
				records[i].Key, records[i].Value = []byte(id), bytes.ReplaceAll(r.Value, r.Key, []byte(id))
			}
			for i, r := range paused.Due {
				paused.Due[i].Body = strings.ReplaceAll(r.Body, paused.ID, id)
			}
			produce(t, s, records)
			awaitDue(t, receiver, paused)
		}
	})
}

func TestEveryReleasesEventsAreRead(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was recording) {
		s := f.start(t)
		kafkatest.EnsureTopic(t, kadm.NewClient(s.Client(t)), sourceTopic, 1)
		receiver := rig.NewReceiver(t, http.StatusOK)
		s.Tenant(t, "acme").CreateEndpoint(receiver.URL, `"profile": "legacy"`)
		produce(t, s, f.records(t, prefix+".events", sourceTopic))
		for id, data := range was.Payloads {
			if id == "cloud" {
				// The changelog has the upgrade step for this.
				id = eventrule.ScopeID(id, "/shop")
			}
			awaitRequests(t, receiver, []request{{Headers: map[string]string{"X-Acme-Event-Id": id}, Body: data}})
		}
	})
}

// records returns the recorded records of the topics that have one of these prefixes.
func (f format) records(t *testing.T, topics ...string) []record {
	t.Helper()
	records := slices.DeleteFunc(load[[]record](t, f.path("records.json")), func(r record) bool {
		return !slices.ContainsFunc(topics, func(topic string) bool { return strings.HasPrefix(r.Topic, topic) })
	})
	require.NotEmpty(t, records)
	return records
}

func produce(t *testing.T, s *rig.System, records []record) {
	t.Helper()
	client := s.Client(t)
	for _, r := range records {
		topic := strings.Replace(r.Topic, prefix, s.Prefix, 1)
		require.NoError(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: topic, Headers: r.Headers, Key: r.Key, Value: r.Value}).FirstErr())
	}
}

func create(t *testing.T, tenant *rig.Tenant, url string, settings []byte) rig.Endpoint {
	t.Helper()
	body := fmt.Sprintf(`{"url": %q, %s`, url, settings[1:])
	return rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints", body), http.StatusCreated)
}
