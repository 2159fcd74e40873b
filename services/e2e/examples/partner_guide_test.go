//go:build examples

package examples

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const schemeProfiles = `
profiles:
  timestamped: {header_prefix: X-Acme}
  webhooks: {signature: standard}
  ed25519: {signature: ed25519}
  legacy: {signature: ed25519, envelope: raw, legacy_signature: {header: X-Hmac}}
`

// verifyEach follows the guide's code. It prints what verify returns for each key, then for a changed body,
// no headers, and a request that is six minutes old.
const verifyEach = `
import json, sys
given = json.load(sys.stdin)
headers, body, keys = {name: values[0] for name, values in given["Header"].items()}, given["Body"].encode(), given["Keys"]
print([verify(headers, body, key) for key in keys], verify(headers, body + b" ", keys[0]), verify({}, body, keys[0]), end=" ")
later = time.time() + 360
time.time = lambda: later
print(verify(headers, body, keys[0]))
`

func TestThePartnerGuidesCodeVerifiesRealDeliveries(t *testing.T) {
	t.Parallel()
	config := "--config=" + rig.File(t, schemeProfiles)
	s := rig.Start(t, config)
	for _, name := range []string{"timestamped", "webhooks", "ed25519", "legacy"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
			old := tenant.CreateEndpoint(receiver.URL, `"profile": "`+name+`"`)
			rotated := rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints/"+old.ID+"/rotate-secret", ""), http.StatusOK)
			tenant.Post(tenant.Event("order.paid", "one", `{"city": "Zürich"}`))
			arrival := receiver.Await(1)[0]
			other := s.NewTenant(t).CreateEndpoint(receiver.URL, `"profile": "`+name+`"`)

			var keys []string
			for _, e := range []rig.Endpoint{old, rotated, other} {
				keys = append(keys, cmp.Or(e.PublicKey, e.Secret))
			}
			input, err := json.Marshal(struct {
				rig.ReceivedRequest
				Keys []string
			}{arrival, keys})
			require.NoError(t, err)

			blocks := codeBlocks.FindAllStringSubmatch(rig.Command(t, nil, "partner-guide", config, "--profile", name).Stdout, -1)
			require.Greater(t, len(blocks), 1, "the sample request and the code come first")
			python := program(t, "", []string{"python3", "-c", blocks[1][2] + verifyEach})
			python.Stdin = bytes.NewReader(input)
			output, err := python.CombinedOutput()
			require.NoError(t, err, string(output))
			assert.Equal(t, "[True, True, False] False False False\n", string(output))
		})
	}
}
