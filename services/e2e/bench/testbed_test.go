//go:build linux

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const (
	embedded = rig.Stack == "dev"
	// warmUpDeliveries open the connections, fill the caches and compile Kafka's hot paths.
	warmUpDeliveries = 10_000
)

// profiles never disable an endpoint, because that would end the failure that a scenario measures.
const profiles = `
profiles:
  persistent:
    extends: localoy
    retry_delays: [5s, 5s, 5s, 5s, 5s, 5s, 5s, 5s]
    disable_after: {failures: 0}
  patient:
    extends: persistent
    timeout: 5m
  # For endpoints that fail every first attempt, which would otherwise be held as being down.
  unheld:
    extends: persistent
    grace_period: 0s
  daily:
    extends: persistent
    retry_delays: [24h]
  later:
    extends: unheld
    retry_delays: [%s]
`

// testbed is a fresh system with its receiver.
type testbed struct {
	*rig.System
	b        *testing.B
	receiver *receiver
	payloads []payload
	prefix   topics.Prefix
	admin    *kadm.Client
	// scenario tells apart the profiles of a benchmark that has several.
	scenario string
}

func newTestbed(b *testing.B, base baseline, moreFlags ...string) *testbed {
	b.Helper()
	payloads, err := base.payloads()
	require.NoError(b, err)
	s := &testbed{b: b, receiver: newReceiver(b, base.secure), payloads: payloads}

	// The rig's own count of partitions suits tests; these are the defaults of the Helm chart and of dev.
	flags := []string{"--partitions=12"}
	if embedded {
		flags[0] = "--partitions=6"
	}
	if *profileDir != "" {
		flags = append(flags, "--pprof")
	}
	flags = slices.Concat(flags, moreFlags, strings.Fields(*extraFlags))
	if base.binary == "" {
		s.System = rig.Start(b, append([]string{"--config=" + rig.File(b, fmt.Sprintf(profiles, retryDelay()))}, flags...)...)
	} else {
		s.System = rig.StartRelease(b, base.binary, flags...)
	}
	s.prefix, s.admin = topics.Prefix(s.Prefix), kadm.NewClient(s.Client(b))
	if !embedded {
		b.Cleanup(s.deleteTopics)
	}
	return s
}

// deleteTopics keeps this scenario's topics from slowing later scenarios on the same broker.
func (s *testbed) deleteTopics() {
	if s.b.Failed() {
		return
	}
	s.Kill()
	ctx, cancel := context.WithTimeout(context.Background(), rig.Timeout)
	defer cancel()
	all, err := s.admin.ListTopics(ctx)
	require.NoError(s.b, err)
	ours := slices.DeleteFunc(all.Names(), func(topic string) bool { return !strings.HasPrefix(topic, s.Prefix+".") })
	_, err = s.admin.DeleteTopics(ctx, ours...)
	require.NoError(s.b, err)
}

// group is a number of tenants whose endpoints behave alike.
type group struct {
	name    string
	tenants int
	// fanOut is the number of endpoints that each tenant has.
	fanOut    int
	behaviour behaviour
	profile   string
	paused    bool
	// filter, if set, gives each of a tenant's endpoints its filter.
	filter func(endpoint int) string
	// transform is every endpoint's, or empty.
	transform string
	// batch is every endpoint's setting as JSON, or empty.
	batch string
	// keys is how many record keys the events take in turn, or 0 for none.
	keys    int
	ordered bool
}

func healthy(endpoints int) group {
	return group{name: "healthy", tenants: endpoints, fanOut: 1, profile: "localoy"}
}

func (g group) tenant(event int) string { return g.name + "-" + strconv.Itoa(event%g.tenants) }

func (s *testbed) create(g group) group {
	s.b.Helper()
	creating, ctx := errgroup.WithContext(s.b.Context())
	creating.SetLimit(8)
	for i := 0; i < g.tenants*g.fanOut && ctx.Err() == nil; i++ {
		creating.Go(func() error { return s.createEndpoint(g, g.tenant(i/g.fanOut), i%g.fanOut) })
	}
	require.NoError(s.b, creating.Wait())
	return g
}

func (s *testbed) createEndpoint(g group, tenant string, endpoint int) error {
	route, members := "/v1/tenants/"+tenant+"/endpoints", fmt.Sprintf(`"url": "%s/%s/%d", "profile": %q`, s.receiver.url, tenant, endpoint, g.profile)
	if g.filter != nil {
		members += fmt.Sprintf(`, "filter": %q`, g.filter(endpoint))
	}
	if g.transform != "" {
		members += fmt.Sprintf(`, "transform": %q`, g.transform)
	}
	if g.ordered {
		members += `, "ordered": true`
	}
	if g.batch != "" {
		members += `, "batch": ` + g.batch
	}
	response, err := s.call(http.MethodPost, route, "{"+members+"}")
	if err == nil && response.Status == http.StatusCreated && g.paused {
		var created rig.Endpoint
		if err = json.Unmarshal([]byte(response.Body), &created); err == nil {
			response, err = s.call(http.MethodPost, route+"/"+created.ID+"/pause", "")
		}
	}
	if err == nil && response.Status >= http.StatusMultipleChoices {
		err = fmt.Errorf("set up an endpoint: %s", response.Body)
	}
	return err
}

var apiClient = &http.Client{Timeout: rig.Timeout, Transport: &http.Transport{MaxIdleConnsPerHost: apiConnections}}

// call returns its error, unlike the rig's, so that any goroutine may use it.
func (s *testbed) call(method, path, body string) (rig.Response, error) {
	request, err := http.NewRequestWithContext(s.b.Context(), method, s.API+path, strings.NewReader(body))
	if err != nil {
		return rig.Response{}, err
	}
	request.Header.Set("Authorization", "Bearer "+rig.APIKey)
	request.Header.Set("Content-Type", "application/json")
	response, err := apiClient.Do(request)
	if err != nil {
		return rig.Response{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return rig.Response{Status: response.StatusCode, Body: string(content)}, err
}

func (s *testbed) flow(to group, events int) *flow { return s.receiver.expect(to, events, s.payloads) }

// deliver publishes a flow, and returns once all of it has arrived.
func (s *testbed) deliver(f *flow, via publisher, rate int) {
	s.b.Helper()
	require.NoError(s.b, via(s, f, rate))
	f.await(s.b)
}

// fill puts about this many deliveries through the system, into its log.
func (s *testbed) fill(to group, via publisher, deliveries int) {
	s.b.Helper()
	s.deliver(s.flow(to, max(deliveries/to.fanOut, 1)), via, unlimitedRate)
	s.awaitLog()
}

func (s *testbed) warmUp(to group, via publisher) { s.fill(to, via, scaled(warmUpDeliveries)) }

// awaitLog waits until the delivery log has caught up. It checks the topics in pipeline order,
// because a consumer group without lag may still get more records from the previous stage.
func (s *testbed) awaitLog() {
	s.b.Helper()
	s.awaitConsumed(s.prefix.Events())
	s.awaitConsumed(s.prefix.Deliveries())
	s.awaitConsumed(s.prefix.Log())
}

func (s *testbed) awaitConsumed(topic string) {
	s.b.Helper()
	lag, progressed := s.lag(topic), time.Now()
	for lag > 0 {
		time.Sleep(100 * time.Millisecond)
		if now := s.lag(topic); now != lag {
			lag, progressed = now, time.Now()
		} else if time.Since(progressed) > rig.Timeout {
			s.b.Fatalf("%d records of %s have not been read for %s", lag, topic, rig.Timeout)
		}
	}
}

func (s *testbed) lag(topic string) (lag int64) {
	s.b.Helper()
	group, _ := s.prefix.Reader(topic)
	committed, err := s.admin.FetchOffsets(s.b.Context(), group)
	if err != nil {
		committed = nil // The group is not there yet; if it never comes, the lag stays.
	}
	ends, err := s.admin.ListEndOffsets(s.b.Context(), topic)
	require.NoError(s.b, err)
	require.NoError(s.b, ends.Error())
	ends.Each(func(end kadm.ListedOffset) {
		at, _ := committed.Lookup(topic, end.Partition)
		lag += max(end.Offset-max(at.At, 0), 0)
	})
	return lag
}

// service names one of the system's processes.
func service(p *rig.Process) string {
	if embedded {
		return "dev"
	}
	_, rest, _ := strings.Cut(p.Output(), `"services":["`)
	name, _, _ := strings.Cut(rest, `"`)
	return name
}
