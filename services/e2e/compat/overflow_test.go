package compat_test

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const overflowRecording = "overflow.json"

// overflowed is one record of the overflow topic, and the body that acme or globex got for it.
type overflowed struct {
	Record record `json:"record"`
	Body   string `json:"body"`
}

func TestEveryReleasesOverflowIsExpanded(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, _ recording) {
		f.skipWithout(t, overflowRecording)
		byForm := load[map[string]overflowed](t, f.path(overflowRecording))
		require.NotEmpty(t, byForm)
		assert.Equal(t, byForm, f.expand(t, byForm))
	})
}

// expand gives the records to a new system one by one, and returns them with the bodies that it sends.
func (f format) expand(t *testing.T, byForm map[string]overflowed) map[string]overflowed {
	t.Helper()
	s, receiver := f.start(t), rig.NewReceiver(t, http.StatusOK)
	for _, tenant := range []string{"acme", "globex"} {
		// The filter leaves out what other tests on this broker write to the source's topic.
		s.Tenant(t, tenant).CreateEndpoint(receiver.URL, `"profile": "legacy"`, `"filter": "has(data.of)"`)
	}
	sent := map[string]overflowed{}
	for form, was := range byForm {
		produce(t, s, []record{arrivingNow(s, was.Record)})
		sent[form] = overflowed{was.Record, receiver.Await(len(sent) + 1)[len(sent)].Body}
	}
	return sent
}

var originTimes = regexp.MustCompile(` \d{13} \d{13}`)

// arrivingNow gives the origin header the system's prefix and the present time. A broadcast is only for the endpoints that existed when it arrived.
func arrivingNow(s *rig.System, r record) record {
	r.Headers = slices.Clone(r.Headers)
	for i, header := range r.Headers {
		if header.Key == "hookferry-origin" {
			origin := bytes.Replace(header.Value, []byte(prefix), []byte(s.Prefix), 1)
			r.Headers[i].Value = originTimes.ReplaceAll(origin, fmt.Appendf(nil, " %d %[1]d", time.Now().UnixMilli()))
		}
	}
	return r
}
