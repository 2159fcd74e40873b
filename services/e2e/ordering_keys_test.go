package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const orderingKeysProfiles = `
default_profile: patient
profiles:
  patient: {extends: localoy, timeout: 5m, retry_delays: [50ms, 50ms], disable_after: {failures: 0}, grace_period: 0s}
`

func TestOrderingKeys(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, orderingKeysProfiles), "--max-event-bytes=1000")
	runScenarios(t, s, noCaptureOvertakesItsPayment, aListsTenantDoesNotSeeTheRecordsKey)

	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"ordered": true`)
	produceWithKey(t, s, "pay-1", tenant.Event("t", "large", `"`+strings.Repeat("x", 2000)+`"`))
	s.AwaitDeadLetters(t, 1)
	s.Stop()
	s.Flags = append(s.Flags, "--max-event-bytes=10000")
	s.StartAgain()
	api := connect(t, s)
	runAdmin(t, s, "repair", "republish")
	republished := tenant.AwaitOne("status=delivered")
	replay := tenant.Replay(republished.ID)
	tenant.Await(2, "status=delivered")
	for _, id := range []string{republished.ID, replay.ID} {
		assert.Equal(t, "pay-1", must(api.Delivery(t.Context(), tenant.Name, id))(t).OrderingKey)
	}
}

func produceWithKey(t *testing.T, s *rig.System, key, event string) {
	t.Helper()
	record := &kgo.Record{Topic: s.Prefix + ".events", Key: []byte(key), Value: []byte(event)}
	require.NoError(t, s.Client(t).ProduceSync(t.Context(), record).FirstErr())
}

func noCaptureOvertakesItsPayment(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	const payments = 500
	var mu sync.Mutex
	tried, accepted := map[string]bool{}, map[int][]string{}
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		id, payment, step := request.Header.Get("X-Localoy-Event-Id"), 0, ""
		_, _ = fmt.Sscanf(id, "%d-%s", &payment, &step)
		if step == "created" && payment%5 == 0 && !tried[id] {
			tried[id] = true
			w.WriteHeader(http.StatusServiceUnavailable)
		} else if len(accepted[payment]) < 2 {
			accepted[payment] = append(accepted[payment], step)
		}
	})
	tenant.CreateEndpoint(receiver.URL, `"ordered": true`)
	var events []string
	for payment := range payments {
		for _, step := range []string{"created", "captured"} {
			events = append(events, fmt.Sprintf(`{"tenant": %q, "type": "payment.%s", "id": "%d-%[2]s", "ordering_key": "pay_%[3]d", "data": {}}`,
				tenant.Name, step, payment))
		}
	}
	require.Equal(t, http.StatusAccepted, s.Call(t, "POST /v1/events/batch", "["+strings.Join(events[:payments], ",")+"]").Status)
	require.Zero(t, publish(t, s, strings.Join(events[payments:], "\n")).Status)

	receiver.Await(2*payments + payments/5)
	rig.Until(t, "both events of each payment", func() (complete int, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		for payment, steps := range accepted {
			require.Equal(t, "created", steps[0], "payment %d", payment)
			if steps[len(steps)-1] == "captured" {
				complete++
			}
		}
		return complete, complete == payments
	})
}

func aListsTenantDoesNotSeeTheRecordsKey(t *testing.T, s *rig.System, seller *rig.Tenant) {
	const buyer = "the-buyer"
	var failed atomic.Bool
	url, accepted := pickyReceiver(t, func(id string) int {
		if id == "shared" && !failed.Swap(true) {
			return http.StatusServiceUnavailable
		}
		return http.StatusOK
	})
	seller.CreateEndpoint(url, `"ordered": true`)
	tenants := must(json.Marshal([]string{buyer, seller.Name}))(t)
	produceWithKey(t, s, buyer, fmt.Sprintf(`{"tenant": %s, "type": "t", "id": "shared", "data": {}}`, tenants))
	produceWithKey(t, s, buyer, seller.Event("t", "own", "{}"))

	seller.Await(2, "status=delivered")
	assert.Equal(t, []string{"shared", "own"}, accepted())
	shared := must(connect(t, s).Delivery(t.Context(), seller.Name, seller.AwaitOne("event_id=shared").ID))(t)
	assert.Equal(t, eventrule.HashOrderingKey(buyer), shared.OrderingKey)
}
