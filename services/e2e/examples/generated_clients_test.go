//go:build examples

package examples

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const clientsConfig = `
default_profile: once
profiles:
  once: {extends: localoy, retry_delays: []}
event_types:
  order.paid: {schema: {type: object}, example: {total: 1999}}
  order.bare: {tenants: [acme]}
`

// The routes that testdata/client.py calls also have their responses compared with the document. A new route need not be among them.
func TestGeneratedClientsWork(t *testing.T) {
	t.Parallel()
	s, w := rig.Start(t, "--config="+rig.File(t, clientsConfig)), newWorkspace(t)
	w.write("openapi.json", s.Call(t, "GET /openapi.json", "").Body)
	receiver := rig.NewReceiver(t, http.StatusOK)
	forPython, forTypeScript := tenantWithHistory(t, s, receiver), tenantWithHistory(t, s, receiver)
	s.Produce(t, "not an event")
	s.AwaitDeadLetters(t, 1)

	// The hooks only format the code.
	w.write("generator.json", `{"post_hooks": []}`)
	w.run("python3", "-m", "openapi_python_client", "generate", "--path=openapi.json", "--config=generator.json", "--meta=none", "--fail-on-warning")
	responses := readResponses(t, w.run("python3", "client.py", s.API, rig.APIKey, forPython.Name, receiver.URL))

	w.run("node_modules/.bin/openapi-typescript", "openapi.json", "--output=schema.d.ts")
	w.write("responses.ts", asTypeScript(responses))
	w.run("node_modules/.bin/tsc", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "client.ts", "responses.ts")
	assert.Equal(t, "one field 5 undefined\n200,none\n", w.run("node", "client.js", s.API, rig.APIKey, forTypeScript.Name, receiver.URL))
}

// tenantWithHistory has three deliveries: one delivered, one that got no response, and one in a paused endpoint's backlog.
func tenantWithHistory(t *testing.T, s *rig.System, receiver *rig.Receiver) *rig.Tenant {
	t.Helper()
	tenant, hangingUp := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	hangingUp.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	tenant.CreateEndpoint(receiver.URL)
	tenant.CreateEndpoint(hangingUp.URL)
	paused := tenant.Switch(tenant.CreateEndpoint(receiver.URL).ID, "pause")
	tenant.Publish("one")
	tenant.Await(2, "status=delivered,failed")
	rig.Until(t, "a backlog", func() (rig.Backlog, bool) {
		backlog := tenant.Endpoint(paused.ID).Backlog
		return backlog, backlog.Count == 1
	})
	return tenant
}

// response is one that the Python client got.
type response struct{ Operation, Status, Body string }

func readResponses(t *testing.T, lines string) (responses []response) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var r response
		require.NoError(t, json.Unmarshal([]byte(line), &r), line)
		responses = append(responses, r)
	}
	return responses
}

// asTypeScript gives each body its route's type, so that tsc finds a field that is missing, unknown or of another type.
func asTypeScript(responses []response) string {
	var source strings.Builder
	source.WriteString("import type { operations } from './schema.js';\ntype Body<R extends { content: object }> = R['content'][keyof R['content']];\n")
	for i, r := range responses {
		if r.Body != "" {
			fmt.Fprintf(&source, "export const r%d: Body<operations[%q]['responses'][%s]> = %s;\n",
				i, r.Operation, strings.Replace(r.Status, "default", "'default'", 1), r.Body)
		}
	}
	return source.String()
}
