package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/control/status"
)

func TestTheOverviewSaysWhatIsWrongAndWhoseFaultItIs(t *testing.T) {
	t.Parallel()
	s := start(t, "--max-in-flight=8")
	api, err := client.New(client.Config{URL: s.API, APIKey: rig.APIKey})
	require.NoError(t, err)
	awaitVerdict := func(want string) client.Diagnosis {
		return rig.Until(t, want, func() (client.Diagnosis, bool) {
			d, err := api.Diagnosis(t.Context())
			require.NoError(t, err)
			return d, strings.HasPrefix(d.Verdict, want)
		})
	}
	problems := func(filter client.EndpointProblemFilter) (lines []string) {
		for p, err := range api.EndpointProblems(t.Context(), filter) {
			require.NoError(t, err)
			lines = append(lines, strings.Join([]string{p.EndpointID, p.Kind, p.Reason, p.Fault}, " "))
		}
		return lines
	}

	acme, globex, slow := s.NewTenant(t), s.NewTenant(t), s.NewTenant(t)
	off := acme.Switch(acme.CreateEndpoint(unused, `"event_types": ["none"]`).ID, "disable")
	assert.Equal(t, "ok", awaitVerdict("Nothing needs attention.").Severity)

	broken, hanging := rig.NewReceiver(t, http.StatusBadGateway), rig.NewReceiver(t, http.StatusOK)
	release := hanging.Hang()
	acme.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	failing := acme.CreateEndpoint(broken.URL+"/secret-path", `"profile": "hourly"`)
	filtered := globex.CreateEndpoint(unused, `"filter": "data.missing.field == 1"`)
	starved := slow.CreateEndpoint(hanging.URL, unhurried)
	acme.Publish(eventIDs(3)...)
	globex.Publish("e")
	slow.Publish(eventIDs(30)...)

	ranked := []string{
		starved.ID + " held short_of_slots ours", failing.ID + " failing attempts_fail partner",
		filtered.ID + " expression_error filter_error partner", off.ID + " disabled manual nobody",
	}
	log := s.Store(t).Log
	rig.Until(t, "every problem", func() ([]string, bool) {
		// The projector does this only once a minute.
		require.NoError(t, log.Optimize(t.Context()))
		found := problems(client.EndpointProblemFilter{})
		return found, assert.ObjectsAreEqual(ranked, found)
	})

	t.Run("a shortage of slots is ours", func(t *testing.T) {
		assert.Contains(t, awaitVerdict("The senders are short of slots, and that is ours to fix.").Findings[0].Remedy, "--max-in-flight")
		assert.Equal(t, "short_of_slots", slow.Endpoint(starved.ID).Backlog.Reason)
		snapshot := awaitStatus(t, s, "the backlog", func(r status.Status) bool {
			return r.Held.ShortOfSlots == 1 && len(r.Database.LargestBacklogs) == 1 && r.Kafka.Rates != nil
		})
		assert.Positive(t, snapshot.Kafka.Rates.Seconds)
		table := runAdmin(t, s, "status")
		assert.Regexp(t, `SHORT OF SLOTS: .*--max-in-flight`, table)
		assert.Regexp(t, starved.ID+` .* short_of_slots`, table)
	})

	t.Run("filters and pages", func(t *testing.T) {
		assert.Equal(t, []string{ranked[1], ranked[3]}, problems(client.EndpointProblemFilter{Tenant: acme.Name}))
		assert.Equal(t, ranked[2:3], problems(client.EndpointProblemFilter{Tenant: globex.Name}))
		assert.Equal(t, ranked[1:3], problems(client.EndpointProblemFilter{Fault: "partner"}))
		assert.Empty(t, problems(client.EndpointProblemFilter{Kind: "disabled", NeedsAttention: true}))
		first := rig.Decode[rig.List[client.EndpointProblem]](t, s.Call(t, "GET /v1/endpoint-problems?limit=3", ""), http.StatusOK)
		rest := rig.Decode[rig.List[client.EndpointProblem]](t, s.Call(t, "GET /v1/endpoint-problems?cursor="+first.NextCursor, ""), http.StatusOK)
		require.Len(t, rest.Items, 1)
		assert.Equal(t, off.ID, rest.Items[0].EndpointID)
		for _, query := range []string{"cursor=-1", "cursor=x", "kind=sad", "tenant=%00", "tenant=hookferry"} {
			field, _, _ := strings.Cut(query, "=")
			assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "GET /v1/endpoint-problems?"+query, ""), http.StatusUnprocessableEntity), field)
		}
	})

	t.Run("the command line", func(t *testing.T) {
		assert.Regexp(t, `(?s)`+starved.ID+`.*`+failing.ID+` +`+acme.Name+` +failing +partner +\S+ +3 +0 +Its attempts fail.*`+off.ID, runAdmin(t, s, "endpoints", "--problems"))
		assert.Equal(t, 1, strings.Count(runAdmin(t, s, "endpoints", "--problem=failing", "--json"), "\n"))
		assert.Contains(t, tryAdmin(t, s, "endpoints", "--problems", "--status=paused").Stderr, "do not go with")
	})

	t.Run("a key that only reads", func(t *testing.T) {
		key := rig.Decode[struct{ Key string }](t, s.Call(t, "POST /v1/keys", `{"name": "k", "scopes": ["read"]}`), http.StatusCreated).Key
		console := s.OpenConsole(t, key)
		for _, page := range []string{console.Page("/"), console.Page("/problems"), s.CallWithKey(t, key, "GET /v1/endpoint-problems", "").Body} {
			assert.Contains(t, page, failing.ID)
			assert.NotContains(t, page, "secret-path")
			assert.NotContains(t, page, "Enable…")
		}
		assert.Contains(t, console.Page("/problems"), "need the support scope")
		assert.Equal(t, http.StatusUnprocessableEntity, console.Do("GET /problems?kind=sad", "").Status)
	})

	release()
	broken.RespondWith(http.StatusOK)
	acme.Publish("fixed")
	globex.Patch(filtered.ID, `{"filter": ""}`)
	awaitVerdict("Nothing needs attention.")
}
