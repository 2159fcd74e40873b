//go:build browser

package browser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// languages are in the page's order. Each driver reads a request from standard input, and prints the verdict.
var languages = []struct {
	command []string
	driver  string
}{
	{[]string{"node", "--input-type=module", "--eval"}, `
import { readFileSync } from "node:fs";
const { Headers, Body, Secret } = JSON.parse(readFileSync(0, "utf8"));
const lowered = Object.fromEntries(Object.entries(Headers).map(([name, value]) => [name.toLowerCase(), value]));
console.log(JSON.stringify(verify(lowered, Buffer.from(Body), Secret)));`},
	{[]string{"python3", "-c"}, `
import json, sys
given = json.load(sys.stdin.buffer)
print(json.dumps(verify(given["Headers"], given["Body"].encode(), given["Secret"])))`},
}

type signedRequest struct {
	Headers      map[string]string
	Body, Secret string
}

func TestTheSnippetsVerifyRealRequests(t *testing.T) {
	t.Parallel()
	s := start(t)
	for _, profile := range []string{"localoy", "standard", "keyed"} {
		tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
		e := tenant.CreateEndpoint(receiver.URL, fmt.Sprintf(`"profile": %q`, profile))
		tenant.Post(tenant.Event("order.paid", "one", `{"city": "Zürich", "total": 1999}`))
		key, otherKey := e.Secret, "whsec_YW5vdGhlciBzZWNyZXQgZW50aXJlbHkh"
		if e.PublicKey != "" {
			key, otherKey = e.PublicKey, s.NewTenant(t).CreateEndpoint(receiver.URL, `"profile": "keyed"`).PublicKey
		}
		got, headers, lowered := receiver.Await(1)[0], map[string]string{}, map[string]string{}
		for name := range got.Header {
			headers[name], lowered[strings.ToLower(name)] = got.Header.Get(name), got.Header.Get(name)
		}
		page := tenant.OpenPortal("").Page("/endpoints/" + e.ID + "/setup")

		for i, language := range languages {
			t.Run(profile+" in "+language.command[0], func(t *testing.T) {
				args := append(slices.Clone(language.command[1:]), rig.Preformatted(t, page, fmt.Sprint("snippet-", i))+language.driver)
				accepts := func(request signedRequest) bool {
					return runSnippet(t, exec.CommandContext(t.Context(), language.command[0], args...), request)
				}
				assert.True(t, accepts(signedRequest{headers, got.Body, key}))
				assert.True(t, accepts(signedRequest{lowered, got.Body, key}), "names as a queue has them")
				assert.False(t, accepts(signedRequest{headers, strings.Replace(got.Body, "1999", "1998", 1), key}), "a changed body")
				assert.False(t, accepts(signedRequest{headers, got.Body, otherKey}), "another secret")
				assert.False(t, accepts(signedRequest{map[string]string{}, got.Body, key}), "no signature")
			})
		}
	}
}

func runSnippet(t *testing.T, command *exec.Cmd, request signedRequest) (accepted bool) {
	t.Helper()
	input, err := json.Marshal(request)
	require.NoError(t, err)
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	require.NoError(t, err, stderr.String())
	require.NoError(t, json.Unmarshal(output, &accepted))
	return accepted
}
