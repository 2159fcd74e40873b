//go:build chaos && linux

package chaos

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// mode is how a keyed endpoint takes its events. The keyed endpoints are the ordered, batched and pull ones. They have a ledger of their
// own, because their attempts do not follow the rules that the other endpoints are held to.
type mode uint8

const (
	inOrder mode = iota
	// stuck has a key that waits through each round for a retry in an hour, and is then tried now or given up.
	stuck
	// switched is paused through one round, disabled through the next, and on through the third.
	switched
	// overflowing gets thousands of events at once.
	overflowing
	batchedInOrder
	batched
	pulledInOrder
	pulled
)

const inBatches = `"batch": {"max_events": 20, "max_wait": "100ms"}`

var modes = [...]struct {
	name             string
	ordered, isPull  bool
	keys             int
	profile, members string
}{
	inOrder:        {name: "ordered", ordered: true, keys: 8, profile: "steadfast"},
	stuck:          {name: "ordered, stuck", ordered: true, keys: 4, profile: "hourly"},
	switched:       {name: "ordered, switched off", ordered: true, keys: 8, profile: "steadfast"},
	overflowing:    {name: "ordered, noisy", ordered: true, keys: 80, profile: "steadfast"},
	batchedInOrder: {name: "ordered batches", ordered: true, keys: 8, profile: "steadfast", members: inBatches},
	batched:        {name: "batches", keys: 8, profile: "steadfast", members: inBatches},
	pulledInOrder:  {name: "ordered pull", ordered: true, isPull: true, keys: 16, profile: "steadfast"},
	pulled:         {name: "pull", isPull: true, keys: 8, profile: "steadfast"},
}

// keyedEndpoint has a tenant of its own.
type keyedEndpoint struct {
	target
	pullToken string
}

func startKeyedEndpoints(t *testing.T, system *rig.System, l *ledger, r *receivers) (endpoints [len(modes)]*keyedEndpoint) {
	for m, spec := range modes {
		members := []string{fmt.Sprintf(`"profile": %q, "ordered": %t`, spec.profile, spec.ordered && !*unordered)}
		if spec.members != "" {
			members = append(members, spec.members)
		}
		if spec.isPull {
			members = append(members, `"kind": "pull"`)
		} else {
			h := startHost(t, fmt.Sprintf("127.2.0.%d", m+1), http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				body, _ := io.ReadAll(request.Body) // A body that is cut short has no events.
				w.WriteHeader(l.offer(mode(m), numbersIn(body)))
			}))
			r.hosts, members = append(r.hosts, h), append(members, fmt.Sprintf(`"url": "http://%s"`, h.address))
		}
		tenant := system.Tenant(t, fmt.Sprint("keyed-", m))
		created := rig.Decode[struct {
			ID        string `json:"id"`
			PullToken string `json:"pull_token"`
		}](t, tenant.Call("POST /endpoints", "{"+strings.Join(members, ", ")+"}"), http.StatusCreated)
		endpoints[m] = &keyedEndpoint{target{tenant: tenant.Name, id: created.ID}, created.PullToken}
	}
	return endpoints
}

// numbersIn returns the numbers of the events in a body, which is an envelope or an array of them.
func numbersIn(body []byte) (numbers []int) {
	var envelopes []struct{ Data struct{ N int } }
	if !strings.HasPrefix(string(body), "[") {
		body = fmt.Appendf(nil, "[%s]", body)
	}
	if json.Unmarshal(body, &envelopes) != nil {
		return nil
	}
	for _, envelope := range envelopes {
		numbers = append(numbers, envelope.Data.N)
	}
	return numbers
}
