package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestAStopKeepsAllStateAndCostsNoAttempt(t *testing.T) {
	t.Parallel()
	s := start(t, "--drain-timeout=1s")
	failing, hung, off := s.NewTenant(t), s.NewTenant(t), s.NewTenant(t)

	failingEndpoint := failing.CreateEndpoint(rig.NewReceiver(t, http.StatusInternalServerError).URL, twice)
	failing.Publish("one")
	failed := failing.AwaitOne("status=failed")
	offEndpoint := off.Switch(off.CreateEndpoint(unused).ID, "disable")
	hanging := rig.NewReceiver(t, http.StatusOK)
	release := hanging.Hang()
	hung.CreateEndpoint(hanging.URL, unhurried)
	hung.Publish("one")
	hanging.Await(1)

	s.Stop()
	release()
	s.StartAgain()

	assert.Equal(t, 1, hung.AwaitOne("status=delivered").AttemptCount)
	assert.Equal(t, failed, failing.Delivery(failed.ID))
	assert.Equal(t, 5, failing.Endpoint(failingEndpoint.ID).ConsecutiveFailures)
	assert.Equal(t, offEndpoint, off.Endpoint(offEndpoint.ID))
	off.Publish("one")
	off.AwaitOne("status=skipped")
}

func TestARetryOutlivesARestartAndItsProfile(t *testing.T) {
	t.Parallel()
	// The retry must not fall due while the processes stop, one after another.
	s := rig.Start(t, "--config="+rig.File(t, "profiles: {late: {extends: localoy, retry_delays: [15s]}}"))
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusInternalServerError)
	tenant.CreateEndpoint(receiver.URL, `"profile": "late"`)
	tenant.Publish("one")
	receiver.Await(1)

	s.Stop()
	receiver.RespondWith(http.StatusOK)
	s.Flags = append(s.Flags, "--config="+rig.File(t, "default_profile: nexor"))
	s.StartAgain()

	assert.Equal(t, 2, tenant.AwaitOne("status=delivered").AttemptCount)
	assert.Equal(t, "2", receiver.Await(2)[1].Header.Get("X-Nexor-Delivery-Attempt"))
}

func TestACrashLosesNothingThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	release := receiver.Hang()
	tenant.CreateEndpoint(receiver.URL, unhurried)
	tenant.Publish(eventIDs(50)...)
	receiver.Await(32)
	tenant.Publish(eventIDs(200)[50:]...)

	s.Kill()
	release()
	s.StartAgain()

	tenant.Await(200, "status=delivered")
	arrived := map[string]bool{}
	for _, got := range receiver.Requests() {
		arrived[got.Header.Get("X-Localoy-Event-Id")] = true
	}
	assert.Len(t, arrived, 200)
	assert.Len(t, tenant.Deliveries(""), 200)
}

func TestAWrongEncryptionKeyStopsTheStart(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.NewTenant(t).CreateEndpoint(unused)
	s.Stop()
	outcome := rig.Command(t, nil, append(s.Args(), "--encryption-key=another-key-that-is-also-32-characters-long")...)
	assert.Equal(t, 1, outcome.Status)
	assert.Contains(t, outcome.Stderr, "--encryption-key")
}

func TestALowerEventLimitStrandsNoRetryAndAHigherOneApplies(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusInternalServerError)
	tenant.CreateEndpoint(receiver.URL, unhurried)
	restartWith := func(flag string) {
		s.Stop()
		s.Flags = append(s.Flags, flag)
		s.StartAgain()
	}
	restartWith("--max-event-bytes=4000000")
	tenant.Post(tenant.Event("big", "", `"`+strings.Repeat("x", 3_000_000)+`"`))
	receiver.Await(1)
	receiver.RespondWith(http.StatusOK)
	restartWith("--max-event-bytes=1000")
	assert.Equal(t, 2, tenant.AwaitOne("status=delivered").AttemptCount)
}
