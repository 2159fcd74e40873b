//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestConsoleDeadLetters(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)></textarea></pre>`
	s, b := start(t, "--max-event-bytes=1000"), newTour(t)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	tenant.CreateEndpoint(receiver.URL)
	b.signIn(s, rig.APIKey)
	b.visit("dead-letters-empty", s.ConsoleURL()+"/dead-letters", "No dead letters")

	s.Produce(t, `{"type": "order.paid", "data": {"order": 1042}}`, tenant.Event("order.paid", "large", `"`+strings.Repeat("é", 50_000)+`"`))
	var badTimes []string
	for i := range 55 {
		badTimes = append(badTimes, fmt.Sprintf(`{"tenant": %q, "type": "order.paid", "occurred_at": "%d %s", "data": 1}`, tenant.Name, i, markup))
	}
	s.Produce(t, badTimes...)
	binary := &kgo.Record{Key: []byte{0, 0xff}, Value: []byte("\x00\x00\x00\x00\x07" + markup), Headers: []kgo.RecordHeader{
		{Key: markup, Value: []byte(strings.Repeat(markup, 10))},
	}}
	require.NoError(t, s.Client(t).ProduceSync(t.Context(), binary).FirstErr())
	letters := rig.Until(t, "the dead letters", func() ([]rig.DeadLetter, bool) {
		all := rig.Decode[rig.List[rig.DeadLetter]](t, s.Call(t, "GET /v1/dead-letters?limit=100", ""), http.StatusOK).Items
		return all, len(all) == 58
	})
	s.Stop()
	s.Flags = append(s.Flags, "--max-event-bytes=200000")
	s.StartAgain()
	b.signIn(s, rig.APIKey)
	open := func(name string, letter rig.DeadLetter, text string) {
		t.Helper()
		b.visit(name, s.ConsoleURL()+"/dead-letters/"+letter.ID, text)
		assert.Zero(t, b.count("main img"))
	}

	b.visit("dead-letters", s.ConsoleURL()+"/dead-letters", "55 waiting")
	assert.Equal(t, 4, b.count(".cause"))
	b.follow(".cause h2 a")
	b.follow("[rel=next]")
	b.inspect("dead-letters-group", "The newest")
	assert.Zero(t, b.count("main img"))
	assert.Equal(t, 5, b.count("#letters tbody tr"))
	b.follow("#republish-all")
	b.awaitText("#progress", "55 dead letters would be published again")
	assert.Contains(t, b.text("#sample"), "would fail again")
	b.visit("dead-letters-mistake", s.ConsoleURL()+"/dead-letters?since=2026-03-01", "Add the time zone")
	open("dead-letter-binary", letters[0], "shown in hex")
	b.open(s.ConsoleURL() + "/dead-letters/" + letters[1].ID)
	assert.Zero(t, b.count("main img"))
	assert.Contains(t, b.value("#value"), markup)

	open("dead-letter-fixed", letters[56], "It would be accepted now")
	b.follow("#republish")
	b.awaitText("#outcome", "Delivered")

	b.open(s.ConsoleURL() + "/dead-letters/" + letters[57].ID)
	assert.Zero(t, b.count("#republish"), "it would only fail again")
	corrected := `{"tenant": "` + tenant.Name + `", "type": "order.paid", "data": {"order": 1042}}`
	b.fill("#value", corrected+"}")
	b.follow("#correct")
	b.inspect("dead-letter-mistake", "This would fail too")
	assert.Equal(t, corrected+"}", b.value("#value"))
	b.fill("#value", corrected)
	b.follow("#correct")
	b.inspect("dead-letter-corrected", "Delivered")
	assert.Contains(t, receiver.Await(2)[1].Body, "1042")
}

func TestConsoleRepairs(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTour(t)
	tenant, hanging := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	tenant.Switch(tenant.CreateEndpoint(hanging.URL).ID, "pause")
	tenant.Publish("a", "b", "c")
	tenant.Await(3, "status=pending")
	b.signIn(s, rig.APIKey)
	b.visit("repairs-empty", s.ConsoleURL()+"/repairs", "No repairs")

	b.open(s.ConsoleURL() + "/repairs/new?kind=cancel&since=2026-03-01+12:00&tenant=" + tenant.Name)
	b.fill("#event_type", "<b>a b")
	b.follow("#dry-run")
	b.inspect("repair-form-mistakes", "Add the time zone")
	assert.Equal(t, 2, b.count("[data-mistake]"))
	assert.Equal(t, []string{"2026-03-01 12:00", "<b>a b"}, []string{b.value("#since"), b.value("#event_type")})
	b.fill("#since", "1h")
	b.fill("#event_type", "order.*")
	b.follow("#dry-run")
	b.inspect("repair-dry-run", "3 deliveries would be cancelled")
	tenant.Publish("after-the-dry-run")
	tenant.Await(4, "status=pending")
	b.follow("#confirm")
	b.inspect("repair-done", "3 deliveries were cancelled")
	assert.Equal(t, "after-the-dry-run", tenant.AwaitOne("status=pending").EventID)
	assert.Equal(t, b.text("#visitor"), b.text("#started strong"))

	// A requeue waits for a request that is under way.
	defer hanging.Hang()()
	busy := s.NewTenant(t)
	busy.CreateEndpoint(hanging.URL, `"profile": "unhurried"`)
	busy.Publish("under-way")
	hanging.Await(1)
	job := rig.Decode[struct{ ID string }](t, s.Call(t, "POST /v1/repairs", `{"kind": "requeue"}`), http.StatusAccepted)
	b.visit("repair-running", s.ConsoleURL()+"/repairs/"+job.ID, "Waiting for the")
	b.follow("#cancel")
	b.awaitText("#progress", "It was stopped")
	b.visit("repairs", s.ConsoleURL()+"/repairs", "Stopped")
	assert.Equal(t, 2, b.count("#jobs tbody tr"), "a confirmed dry run is listed as its repair")
}
