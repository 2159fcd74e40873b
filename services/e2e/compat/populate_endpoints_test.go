//go:build record

package compat_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// populateShapes stores attempts whose bodies were converted, transformed or batched, and a transform that failed.
func populateShapes(t *testing.T, s *rig.System, was *recording) {
	billing := s.Tenant(t, "billing")
	const old = `"payload_version": "v1", "transform": "{\"text\": data.number}"`
	for _, settings := range []string{old, `"transform": "data.missing"`, `"batch": {"max_events": 1}`} {
		id := billing.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, settings).ID
		defer recordResponses(t, s, was.Primary, "/v1/tenants/billing/endpoints/"+id)
	}
	paused := addPaused(t, billing, was, pausedEndpoint{Settings: []byte("{" + ownSecret + ", " + old + "}")})
	billing.Post(`{"tenant": "billing", "type": "invoice.sent", "id": "v2", "payload_version": "v2", "data": {"id": 1042.50}}`)
	billing.Await(2, "status=delivered")
	billing.Await(1, "status=failed")
	awaitBacklog(t, billing, paused, 1)
	for _, d := range billing.Await(3, "status=delivered,failed") {
		recordResponses(t, s, was.Log, "/v1/tenants/billing/deliveries/"+d.ID)
	}
}

// populateQueues stores the key queues of ordered endpoints and of a pull endpoint, and a delivery that was given up.
func populateQueues(t *testing.T, s *rig.System, was *recording) {
	publish := func(tenant *rig.Tenant, ids ...string) {
		for _, id := range ids {
			tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "account.changed", "id": %q, "ordering_key": "account-7", "data": %[2]q}`, tenant.Name, id))
		}
	}
	bank := s.Tenant(t, "bank")
	const ordered = `{` + ownSecret + `, "profile": "standard", "ordered": true`
	single := addPaused(t, bank, was, pausedEndpoint{Ordered: true, Settings: []byte(ordered + `}`)})
	// Which events share a larger batch depends on timing.
	batched := addPaused(t, bank, was, pausedEndpoint{Ordered: true, Settings: []byte(ordered + `, "batch": {"max_events": 1, "max_wait": "2s"}}`)})
	publish(bank, "first", "second", "third", "fourth")
	for _, id := range []string{single, batched} {
		awaitBacklog(t, bank, id, 4)
		recordResponses(t, s, was.Primary, "/v1/tenants/bank/endpoints/"+id, "/v1/tenants/bank/endpoints/"+id+"/waiting-keys")
	}

	stuck := s.Tenant(t, "stuck")
	id := stuck.Switch(stuck.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"ordered": true`).ID, "pause").ID
	publish(stuck, "given-up")
	awaitBacklog(t, stuck, id, 1)
	stuck.Call("POST /deliveries/"+stuck.AwaitOne("").ID+"/give-up", "")
	recordResponses(t, s, was.Log, "/v1/tenants/stuck/deliveries/"+stuck.AwaitOne("status=failed").ID)

	puller := s.Tenant(t, "puller")
	created := rig.Decode[struct {
		ID    string
		Token string `json:"pull_token"`
	}](t, puller.Call("POST /endpoints", `{"kind": "pull", "ordered": true}`), http.StatusCreated)
	was.Pull = &pullQueue{ID: created.ID, Token: created.Token, Next: "behind-the-lease"}
	publish(puller, "leased", was.Pull.Next)
	awaitBacklog(t, puller, created.ID, 2)
	was.Pull.Leased = was.Pull.receiveOne(t, s)
	puller.Await(2, "status=pending")
	recordResponses(t, s, was.Primary, "/v1/tenants/puller/endpoints/"+created.ID, "/v1/tenants/puller/endpoints/"+created.ID+"/secret")
}

func addPaused(t *testing.T, tenant *rig.Tenant, was *recording, paused pausedEndpoint) (id string) {
	paused.Tenant, paused.ID = tenant.Name, create(t, tenant, rig.NewReceiver(t, http.StatusOK).URL, paused.Settings).ID
	was.Paused = append(was.Paused, paused)
	return tenant.Switch(paused.ID, "pause").ID
}

func awaitBacklog(t *testing.T, tenant *rig.Tenant, id string, count int) {
	tenant.Await(count, "status=pending&endpoint_id="+id)
	rig.Until(t, "its deliveries to wait in the database", func() (rig.Backlog, bool) {
		backlog := tenant.Endpoint(id).Backlog
		return backlog, backlog.Count == count
	})
}
