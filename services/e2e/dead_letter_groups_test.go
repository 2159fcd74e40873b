package e2e_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func clientOf(t *testing.T, s *rig.System, key string) *client.Client {
	t.Helper()
	c, err := client.New(client.Config{URL: s.API, APIKey: key})
	require.NoError(t, err)
	return c
}

func awaitDiagnosis(t *testing.T, c *client.Client, id string) client.DeadLetterDiagnosis {
	t.Helper()
	return rig.Until(t, "the dead letter's outcome", func() (client.DeadLetterDiagnosis, bool) {
		d, err := c.DeadLetterDiagnosis(t.Context(), id)
		require.NoError(t, err)
		return d, d.EventID != "" || d.FailedAgainAs != ""
	})
}

// atOnce posts a form as an impatient person does, and returns where the answers lead.
func atOnce(t *testing.T, visitor rig.Visitor, route, form string) []string {
	t.Helper()
	var clicks sync.WaitGroup
	locations := make([]string, 4)
	for i := range locations {
		clicks.Go(func() {
			answer := visitor.Do(route, form)
			assert.Equal(t, http.StatusSeeOther, answer.Status, answer.Body)
			locations[i] = answer.Header.Get("Location")
		})
	}
	clicks.Wait()
	return locations
}

func TestDeadLettersFromCauseToDelivery(t *testing.T) {
	t.Parallel()
	s := start(t, "--max-event-bytes=1000")
	tenant, receiver, ctx := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK), t.Context()
	tenant.CreateEndpoint(receiver.URL)
	large := func(size int) string {
		return fmt.Sprintf(`{"tenant": %q, "type": "order.paid", "data": %q}`, tenant.Name, strings.Repeat("x", size))
	}
	s.Produce(t, large(2000), large(3000), large(4000), `{"type": "order.paid", "data": 1042}`, "not JSON")
	letters := s.AwaitDeadLetters(t, 5)
	broken, noTenant, tooLarge := letters[0].ID, letters[1].ID, letters[2].ID
	_, err := clientOf(t, s, rig.APIKey).RepublishDeadLetter(ctx, tooLarge)
	require.ErrorContains(t, err, "would fail again")

	s.Stop()
	s.Flags = append(s.Flags, "--max-event-bytes=10000")
	s.StartAgain()
	admin, console := clientOf(t, s, rig.APIKey), s.OpenConsole(t, rig.APIKey)
	all, err := admin.DeadLetterGroups(ctx)
	require.NoError(t, err)
	require.Len(t, all.Groups, 3)
	group := all.Groups[0]
	assert.Equal(t, "The event is too large", group.Problem)
	assert.Equal(t, []client.DeadLetterTenant{{Tenant: tenant.Name, Count: 3}}, group.Tenants)
	assert.Contains(t, runAdmin(t, s, "dead-letters", "--groups"), "3, of which 0 republished")
	assert.NotContains(t, runAdmin(t, s, "dead-letters", "--group", group.ID), noTenant)

	t.Run("one is published once", func(t *testing.T) {
		assert.Contains(t, console.Page("/dead-letters/"+tooLarge), "It would be accepted now")
		atOnce(t, console, "POST /dead-letters/"+tooLarge+"/republish", "")
		assert.Equal(t, tenant.AwaitOne("status=delivered").EventID, awaitDiagnosis(t, admin, tooLarge).EventID, "it had no id")
	})

	t.Run("a dry run is confirmed once, and covers only what it counted", func(t *testing.T) {
		assert.Contains(t, console.Page("/dead-letters?group="+group.ID), "would be accepted now")
		dryRun := strings.TrimPrefix(console.Do("POST /repairs", "kind=republish&group="+group.ID).Header.Get("Location"), "/console")
		rig.Until(t, "the count", func() (string, bool) {
			page := console.Page(dryRun)
			return page, strings.Contains(page, "Publish 2 dead letters")
		})
		s.Produce(t, large(20_000))
		s.AwaitDeadLetters(t, 6)
		locations := atOnce(t, console, "POST "+dryRun+"/confirm", "")
		job, err := admin.ConfirmRepair(ctx, path.Base(dryRun))
		require.NoError(t, err)
		assert.Equal(t, slices.Repeat([]string{"/console/repairs/" + job.ID}, 4), locations)
		counted, err := admin.Repair(ctx, job.DryRunID)
		require.NoError(t, err)
		counted.DryRun = false
		assert.Equal(t, counted.RepairOptions, job.RepairOptions)
		assert.NotEmpty(t, job.StartedBy)
		assert.Contains(t, runAdmin(t, s, "repair", "follow", job.ID), "2 dead letters were")
		tenant.Await(3, "status=delivered")
		_, err = admin.ConfirmRepair(ctx, job.ID)
		assert.ErrorContains(t, err, "not a dry run")
	})

	t.Run("a correction is checked", func(t *testing.T) {
		for value, cause := range map[string]string{`{"type": "a", "data": 1}`: "tenant: is required", large(20_000): "max-event-bytes"} {
			_, err := admin.CorrectDeadLetter(ctx, noTenant, value)
			require.ErrorContains(t, err, cause)
		}
		value := `{"tenant": "` + tenant.Name + `", "id": "o-1042", "type": "order.paid", "data": 12345678901234567890}`
		atOnce(t, console, "POST /dead-letters/"+noTenant+"/correct", url.Values{"value": {value}}.Encode())
		assert.Equal(t, []string{tenant.Name}, awaitDiagnosis(t, admin, noTenant).EventTenants)
		assert.Contains(t, receiver.Await(4)[3].Body, "12345678901234567890")
		removal, err := admin.RemovePayload(ctx, tenant.Name, "o-1042")
		require.NoError(t, err)
		assert.Equal(t, 1, removal.DeadLetters, "the original has the same payload")
	})

	t.Run("one that fails again leads to the new one", func(t *testing.T) {
		runAdmin(t, s, "repair", "republish", "--id", broken)
		assert.Contains(t, console.Page("/dead-letters/"+awaitDiagnosis(t, admin, broken).FailedAgainAs), "/dead-letters/"+broken)
	})

	s.AwaitSenders(t)
	assert.Len(t, receiver.Requests(), 4)
	audit := s.Call(t, "GET /v1/audit", "").Body
	for action, count := range map[string]int{"dead_letter.republish": 1, "dead_letter.correct": 1, "repair.republish": 2} {
		assert.Equal(t, count, strings.Count(audit, `"`+action+`"`), action)
	}
}

func TestDeadLetterPagesHideWhatTheAPIHides(t *testing.T) {
	t.Parallel()
	s := start(t)
	require.NoError(t, s.Client(t).ProduceSync(t.Context(),
		&kgo.Record{Value: []byte(`1`), Headers: []kgo.RecordHeader{{Key: "ce_specversion", Value: []byte("s3cret-header")}}},
		&kgo.Record{Key: []byte("s3cret-key"), Value: []byte(`{"tenant": "s3cret-name"}`), Headers: []kgo.RecordHeader{{Key: "hookferry-source-topic", Value: []byte("users")}}},
	).FirstErr())
	letters, key := s.AwaitDeadLetters(t, 2), newKey(t, s, `"scopes": ["read"]`)
	reader := s.OpenConsole(t, key.Key)
	all, err := clientOf(t, s, key.Key).DeadLetterGroups(t.Context())
	require.NoError(t, err)
	require.Len(t, all.Groups, 2)

	shown := []string{fmt.Sprint(all), reader.Page("/dead-letters"), reader.Page("/dead-letters?show=all")}
	for i, letter := range letters {
		page := "/dead-letters/" + letter.ID
		assert.Contains(t, s.OpenConsole(t, rig.APIKey).Page(page), "s3cret")
		shown = append(shown, reader.Page(page), reader.Do("GET "+page+"/value", "").Body, reader.Page("/dead-letters?group="+all.Groups[i].ID),
			key.call(t, s, "GET /v1"+page+"/diagnosis", "").Body)
		assert.Equal(t, http.StatusForbidden, reader.Do("POST "+page+"/correct", "value=1").Status)
	}
	for _, text := range shown {
		assert.NotContains(t, text, "s3cret")
		assert.NotRegexp(t, `action="/console/(dead-letters/|repairs)`, text)
	}
}

func TestASourcesDeadLetterIsJudgedByTheCurrentMapping(t *testing.T) {
	t.Parallel()
	topic := "users-" + rand.Text()
	config := func(tenant string) string {
		return "--config=" + rig.File(t, `sources: [{topic: `+topic+`, start: latest, format: json, tenant: `+tenant+`, id: value.n, type: '"user.new"'}]`)
	}
	s := rig.Start(t, config("value.wrong"))
	republished := []kgo.RecordHeader{{Key: "hookferry-source-topic", Value: []byte(topic)}}
	require.NoError(t, s.Client(t).ProduceSync(t.Context(), &kgo.Record{Value: []byte(`{"shop": "acme", "n": "u-1"}`), Headers: republished}).FirstErr())
	id := s.AwaitDeadLetters(t, 1)[0].ID
	before := must(clientOf(t, s, rig.APIKey).DeadLetterDiagnosis(t.Context(), id))(t)
	assert.Equal(t, []string{"source", "refused"}, []string{before.Origin, before.Forecast})
	_, err := clientOf(t, s, rig.APIKey).CorrectDeadLetter(t.Context(), id, "{}")
	require.ErrorContains(t, err, "not from the events topic")

	s.Stop()
	s.Flags = append(s.Flags, config("value.shop"))
	s.StartAgain()
	admin := clientOf(t, s, rig.APIKey)
	assert.Equal(t, "accepted", must(admin.DeadLetterDiagnosis(t.Context(), id))(t).Forecast)
	assert.NotZero(t, must(admin.RepublishDeadLetter(t.Context(), id))(t).RepublishedAt)
	assert.Equal(t, "u-1", awaitDiagnosis(t, admin, id).EventID)
	assert.Contains(t, s.OpenConsole(t, rig.APIKey).Page("/dead-letters/"+id), "No endpoint got it")
}
