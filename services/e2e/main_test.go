// Package e2e_test drives the built binary against recording receivers.
package e2e_test

import (
	"flag"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// profiles are the built-in rules with delays that a test can wait for.
const profiles = `
profiles:
  quick:
    extends: localoy
    retry_delays: [100ms, 200ms, 100ms, 100ms, 100ms]
  twice:
    extends: localoy
    retry_delays: [100ms, 100ms, 100ms, 100ms]
  doubling:
    extends: localoy
    retry_delays: [1s, 2s, 4s]
  impatient:
    extends: localoy
    timeout: 300ms
    retry_delays: [100ms]
  unhurried:
    extends: localoy
    timeout: 5m
    retry_delays: [3s]
  once:
    extends: localoy
    retry_delays: []
  brief:
    extends: once
    timeout: 1s
  polite:
    extends: standard
    retry_delays: [100ms]
  hourly:
    extends: localoy
    retry_delays: [1h]
  bare:
    extends: localoy
    header_prefix: X-Acme
    envelope: raw
`

// Members of an endpoint's JSON.
const (
	quick     = `"profile": "quick"`
	twice     = `"profile": "twice"`
	unhurried = `"profile": "unhurried"`
	once      = `"profile": "once"`
)

func start(t *testing.T, flags ...string) *rig.System {
	t.Helper()
	return rig.Start(t, append([]string{"--config=" + rig.File(t, profiles)}, flags...)...)
}

// scenario is a subtest that shares a system with others, and has its own tenant.
type scenario func(t *testing.T, s *rig.System, tenant *rig.Tenant)

// scenarioSlots lets as many scenarios run at once as tests.
var scenarioSlots = sync.OnceValue(func() chan struct{} {
	return make(chan struct{}, flag.Lookup("test.parallel").Value.(flag.Getter).Get().(int))
})

// runScenarios returns once all have run. With t.Parallel they would wait behind every other test, and all systems would be
// running at once, which under the race detector takes over 20 GiB.
func runScenarios(t *testing.T, s *rig.System, scenarios ...scenario) {
	t.Helper()
	var running sync.WaitGroup
	for _, run := range scenarios {
		name := runtime.FuncForPC(reflect.ValueOf(run).Pointer()).Name()
		scenarioSlots() <- struct{}{}
		running.Go(func() {
			defer func() { <-scenarioSlots() }()
			t.Run(name[strings.LastIndex(name, ".")+1:], func(t *testing.T) { run(t, s, s.NewTenant(t)) })
		})
	}
	running.Wait()
}

// eventIDs makes count event ids.
func eventIDs(count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprintf("n-%d", i)
	}
	return ids
}
