package e2e_test

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// slowTenant has an endpoint and a recovery that SlowDownFinishedRecoveries makes unreadable.
type slowTenant struct {
	*rig.Tenant
	endpointID, recoveryID string
}

func newSlowTenant(t testing.TB, s *rig.System) slowTenant {
	t.Helper()
	tenant := s.NewTenant(t)
	job := &controldb.Recovery{
		ID: ids.Recovery.New(time.Now()), Tenant: tenant.Name, Status: controldb.JobCompleted,
		EndpointID: tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL).ID,
	}
	require.NoError(t, s.Store(t).Recoveries.Create(t.Context(), job))
	return slowTenant{tenant, job.EndpointID, job.ID}
}

// responded reports whether a GET got any response before ctx ended.
func responded(ctx context.Context, request *http.Request) bool {
	request = request.Clone(ctx)
	request.Header.Set("Authorization", "Bearer "+rig.APIKey)
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil
}

// readSlowly starts ten reads that last until ctx ends, and returns once a further read of the tenant has to wait.
func (slow slowTenant) readSlowly(ctx context.Context, t testing.TB, s *rig.System, reads *sync.WaitGroup) {
	t.Helper()
	base := s.API + "/v1/tenants/" + slow.Name
	request := rig.NewRequest(t, base, "GET /recoveries/"+slow.recoveryID, "")
	for range 10 {
		reads.Go(func() { assert.False(t, responded(ctx, request), "the read is not slow") })
	}
	rig.Until(t, "the slow reads to fill the tenant's share", func() (bool, bool) {
		brief, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		got := responded(brief, rig.NewRequest(t, base, "GET /endpoints", ""))
		return got, !got
	})
}

func TestSlowReadsHoldUpNothingButOtherReads(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, "--max-read-time=10m")
	first, second, healthy := newSlowTenant(t, s), newSlowTenant(t, s), s.NewTenant(t)
	s.SlowDownFinishedRecoveries(t)
	var reads sync.WaitGroup
	defer reads.Wait()
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()

	first.readSlowly(ctx, t, s, &reads)
	assert.Empty(t, healthy.Deliveries(""), "one tenant leaves connections to the others")
	healthy.OpenPortal("").Page("/deliveries")

	second.readSlowly(ctx, t, s, &reads)
	receiver := rig.NewReceiver(t, http.StatusOK)
	healthy.CreateEndpoint(receiver.URL)
	key := rig.Decode[struct{ Key string }](t, s.Call(t, "POST /v1/keys", `{"name": "shop", "scopes": ["publish"]}`), http.StatusCreated).Key
	require.Equal(t, http.StatusAccepted, s.CallWithKey(t, key, "POST /v1/events", healthy.Event("order.paid", "during", "{}")).Status)
	receiver.Await(1)
	assert.Contains(t, s.Call(t, "GET /v1/status", "").Body, `{"name":"database","up":true}`)

	// A connection comes free only once the database has ended its query.
	hangUp()
	assert.Empty(t, first.Deliveries(""))
	healthy.AwaitOne("status=delivered")
}

func TestASlowReadEndsWithAClearError(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, "--max-read-time=2s")
	slow := newSlowTenant(t, s)
	visitor := slow.OpenPortal("")
	s.SlowDownFinishedRecoveries(t)

	detail := rig.ProblemDetail(t, slow.Call("GET /recoveries/"+slow.recoveryID, ""), http.StatusServiceUnavailable)
	assert.Contains(t, detail, "stopped after 2s (--max-read-time)")
	page := visitor.Do("GET /endpoints/"+slow.endpointID, "")
	assert.Equal(t, http.StatusServiceUnavailable, page.Status)
	assert.Contains(t, page.Body, "This page took too long")
}

// BenchmarkSlowReads times an event from its publishing to its arrival, while tenants have ten endless reads each.
func BenchmarkSlowReads(b *testing.B) {
	s := rig.StartInOneProcess(b, "--max-read-time=10m")
	slow := []slowTenant{newSlowTenant(b, s), newSlowTenant(b, s)}
	healthy, receiver, arrived := s.NewTenant(b), rig.NewReceiver(b, http.StatusOK), make(chan struct{}, *pageSamples)
	receiver.Handle(func(http.ResponseWriter, *http.Request) { arrived <- struct{}{} })
	healthy.CreateEndpoint(receiver.URL)
	deliver := func(b *testing.B) {
		s.Tenant(b, healthy.Name).Publish(ids.Event.New(time.Now()))
		select {
		case <-arrived:
		case <-time.After(rig.Timeout):
			b.Fatal("the event did not arrive")
		}
	}
	deliver(b)
	s.SlowDownFinishedRecoveries(b)
	var reads sync.WaitGroup
	defer reads.Wait()
	ctx, hangUp := context.WithCancel(b.Context())
	defer hangUp()

	timeRequests(b, "no tenant", deliver)
	for i, name := range []string{"one tenant", "two tenants"} {
		slow[i].readSlowly(ctx, b, s, &reads)
		timeRequests(b, name, deliver)
	}
}
