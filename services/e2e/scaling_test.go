//go:build integration

package e2e_test

import (
	"net/http"
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestBacklogsMoveBetweenSendersWithoutDuplicates(t *testing.T) {
	t.Parallel()
	s := start(t, "--partitions=4")
	tenant := s.NewTenant(t)
	endpointOf := map[*rig.Receiver]string{}
	for range 8 {
		receiver := rig.NewReceiver(t, http.StatusOK)
		endpointOf[receiver] = tenant.CreateEndpoint(receiver.URL, `"rate_limit": 20`).ID
	}
	produce(t, s, tenant, 300, "1")
	awaitAll := func(count int) {
		for receiver := range endpointOf {
			receiver.Await(count)
		}
	}
	awaitAll(20)
	second := s.AddReplica("sender")
	awaitAll(180)
	second.Stop()

	for receiver, id := range endpointOf {
		awaitBacklog(t, tenant, id, 0)
		assertEachOnce(t, receiver, 300)
	}
}
