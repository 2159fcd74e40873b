//go:build record

package compat_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// populateSharedEvents stores the copies of a list and of a broadcast, and what the console sends by hand.
func populateSharedEvents(t *testing.T, s *rig.System, was *recording) {
	globex, initech := s.Tenant(t, "globex"), s.Tenant(t, "initech")
	for _, tenant := range []*rig.Tenant{globex, initech} {
		tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"event_types": ["terms.*"]`)
	}
	globex.Post(`{"tenant": ["globex", "initech"], "type": "terms.changed", "id": "list", "data": 1}`)
	globex.Post(`{"tenant": "*", "type": "terms.changed", "id": "broadcast", "data": 2}`)
	globex.Post(globex.Event("stock.low", "unsubscribed", `3`))
	sent := s.Call(t, "POST /v1/publications/"+globex.AwaitRef("unsubscribed")+"/send",
		fmt.Sprintf(`{"endpoint_id": %q}`, globex.AwaitOne("event_id=list").EndpointID))
	require.Equal(t, http.StatusAccepted, sent.Status, sent.Body)
	globex.Post(s.Tenant(t, "Initech").Event("terms.changed", "misspelled", `4`))
	copied := s.Call(t, "POST /v1/publications/"+s.Tenant(t, "Initech").AwaitRef("misspelled")+"/copy", `{"tenant": "initech"}`)
	require.Equal(t, http.StatusAccepted, copied.Status, copied.Body)
	for _, tenant := range []*rig.Tenant{globex, initech} {
		tenant.Await(3, "status=delivered")
		recordResponses(t, s, was.Log, "/v1/tenants/"+tenant.Name+"/deliveries")
	}
}

// populatePayloads stores a payload that is compressed and has search keys, one that was removed, and one that has expired.
func populatePayloads(t *testing.T, s *rig.System, was *recording) {
	shop := s.Tenant(t, "shop")
	shop.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	shop.Post(shop.KeyedEvent("order.created", "long", toJSON(t, strings.Repeat("Parcel ", 100)), "A-1042", "Größe"))
	shop.Post(shop.KeyedEvent("order.created", "removed", `"private"`, "A-1043"))
	shop.Post(shop.Event("password.reset", "expired", `"private"`))
	shop.Await(3, "status=delivered")
	require.Equal(t, http.StatusOK, shop.Call("DELETE /events/removed/payload", "").Status)
	for _, id := range []string{"removed", "expired"} {
		d := rig.Until(t, "the payload to go", func() (rig.Delivery, bool) {
			d := shop.AwaitOne("event_id=" + id)
			return d, d.PayloadRemoved
		})
		recordResponses(t, s, was.Primary, "/v1/tenants/shop/deliveries/"+d.ID)
	}
	recordResponses(t, s, was.Log, "/v1/tenants/shop/deliveries/"+shop.AwaitOne("event_id=long").ID,
		"/v1/tenants/shop/deliveries?q=a-1042", "/v1/tenants/shop/deliveries?q=parcel")
}

// populateDeadLetters adds a corrected dead letter to the one that publishEvents made.
func populateDeadLetters(t *testing.T, s *rig.System, was *recording) {
	type letter struct{ ID, Group string }
	letters := func() []letter {
		return rig.Decode[rig.List[letter]](t, s.Call(t, "GET /v1/dead-letters", ""), http.StatusOK).Items
	}
	s.AwaitDeadLetters(t, 1)
	broken := letters()[0]
	require.NotEmpty(t, broken.Group)
	group := "/v1/dead-letters?group=" + broken.Group
	recordResponses(t, s, was.Log, group)
	// A dead letter's id depends on its position in the dead topic.
	was.Log[group] = without(t, was.Log[group], "id")

	s.Produce(t, `{"type": "terms.changed", "id": "corrected", "data": 5}`)
	s.AwaitDeadLetters(t, 2)
	for _, l := range letters() {
		if l != broken {
			value := toJSON(t, s.Tenant(t, "nobody").Event("terms.changed", "corrected", `5`))
			corrected := s.Call(t, "POST /v1/dead-letters/"+l.ID+"/correct", `{"value": `+value+`}`)
			require.Less(t, corrected.Status, http.StatusMultipleChoices, corrected.Body)
		}
	}
	s.Tenant(t, "nobody").AwaitRef("corrected")
	recordResponses(t, s, was.Primary, "/v1/dead-letters", "/v1/dead-letter-groups")
}

// recordResponses leaves out the members that change by themselves, and advice, whose wording is not promised.
func recordResponses(t *testing.T, s *rig.System, responses map[string]json.RawMessage, paths ...string) {
	for _, path := range paths {
		response := rig.Decode[json.RawMessage](t, s.Call(t, "GET "+path, ""), http.StatusOK)
		responses[path] = without(t, response, "counted_at", "searched_back_to", "problem", "fix")
	}
}

// without removes the members that have one of these names, at any depth.
func without(t *testing.T, value json.RawMessage, names ...string) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) == nil && members != nil {
		for _, name := range names {
			delete(members, name)
		}
		for name, member := range members {
			members[name] = without(t, member, names...)
		}
		return []byte(toJSON(t, members))
	}
	var items []json.RawMessage
	if json.Unmarshal(value, &items) == nil && items != nil {
		for i, item := range items {
			items[i] = without(t, item, names...)
		}
		return []byte(toJSON(t, items))
	}
	return value
}
