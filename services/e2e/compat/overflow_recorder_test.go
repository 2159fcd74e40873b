//go:build record

package compat_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// recordOverflow keeps one record of each form. It takes a burst to make most of them, so it uses a system of its own.
func recordOverflow(t *testing.T, f format) map[string]overflowed {
	const burst = 5000
	s := f.open(t, t.TempDir())
	url := rig.NewReceiver(t, http.StatusOK).URL
	// An ordered endpoint gives acme a copy of its own, so what remains of a list or a broadcast is for globex.
	s.Tenant(t, "acme").CreateEndpoint(url, `"ordered": true`)
	s.Tenant(t, "globex").CreateEndpoint(url)
	client, found := s.Client(t), map[string]overflowed{}
	publish := func(count int, topic, key, value string) {
		records := make([]*kgo.Record, count)
		for i := range records {
			records[i] = &kgo.Record{Topic: topic, Key: []byte(key), Value: []byte(value)}
		}
		require.NoError(t, client.ProduceSync(t.Context(), records...).FirstErr())
	}
	event := func(tenant, id string) string {
		return fmt.Sprintf(`{"tenant": %s, "type": "order.created", "id": %q, "data": {"of": %[2]q}}`, tenant, id)
	}
	longList := []string{"acme", "globex"}
	for i := range 20 {
		longList = append(longList, fmt.Sprint("tenant-", i))
		s.Tenant(t, longList[i+2]).CreateEndpoint(url)
	}
	publish(burst, prefix+".events", "acme", event(`"acme"`, "copied"))
	publish(1, prefix+".events", "acme", event(`"*"`, "broadcast"))
	publish(burst, sourceTopic, "acme", `{"ref": "mapped", "status": "packed", "at": 1772366400, "order": {"of": "mapped"}}`)
	publish(burst/10, prefix+".events", "acme", event(toJSON(t, longList), "list"))

	ours := regexp.MustCompile("acme|globex")
	reader := s.Client(t, kgo.ConsumeTopics(prefix+".overflow"))
	rig.Until(t, "a record of each form", func() ([]string, bool) {
		for _, r := range reader.PollFetches(nil).Records() { //nolint:staticcheck // A nil context returns at once.
			origin := r.Headers[slices.IndexFunc(r.Headers, func(h kgo.RecordHeader) bool { return h.Key == "hookferry-origin" })]
			form, _, _ := strings.Cut(string(origin.Value), " ")
			if _, has := found[form]; !has && (form == "broadcast" || ours.Match(r.Value)) {
				found[form] = overflowed{Record: record{Topic: r.Topic, Headers: r.Headers, Key: r.Key, Value: r.Value}}
			}
		}
		return slices.Collect(maps.Keys(found)), len(found) == 6
	})
	s.Kill()
	return f.expand(t, found)
}
