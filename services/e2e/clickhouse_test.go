//go:build integration && linux

package e2e_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// The tests in this file are about running ClickHouse. make test-clickhouse runs the tests of the log's features on it.

const noClickHouse = "--clickhouse-url="

// runWithStorage runs a command on the system's PostgreSQL.
func runWithStorage(t *testing.T, s *rig.System, args ...string) rig.CommandResult {
	t.Helper()
	return rig.Command(t, nil, append(args, "--database-url="+s.Flag("--database-url"))...)
}

// runLikeTheAPI runs serve or doctor with the arguments of the system's api, and then flags.
func runLikeTheAPI(t *testing.T, s *rig.System, command string, flags ...string) rig.CommandResult {
	t.Helper()
	return rig.Command(t, nil, slices.Concat([]string{command}, s.Args()[1:], flags)...)
}

func requireFailure(t *testing.T, outcome rig.CommandResult, says string) {
	t.Helper()
	require.Equal(t, 1, outcome.Status, outcome.Stdout+outcome.Stderr)
	require.Contains(t, outcome.Stdout+outcome.Stderr, says)
}

func requireSuccess(t *testing.T, outcome rig.CommandResult, says string) {
	t.Helper()
	require.Zero(t, outcome.Status, outcome.Stdout+outcome.Stderr)
	require.Contains(t, outcome.Stdout, says)
}

func TestWhileClickHouseIsDownOnlyTheLogWaits(t *testing.T) {
	t.Parallel()
	clickHouse := server.NewClickHouse(t)
	url := server.ClickHouseURL(clickHouse.Address)
	// Even a new installation starts without it.
	s := start(t, "--clickhouse-url="+url)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL)
	tenant.Publish("first")
	receiver.Await(1)
	clickHouse.Start()
	clickHouse.Await()
	rig.Until(t, "the tables", func() (int, bool) {
		code := tenant.Call("GET /deliveries", "").Status
		return code, code == http.StatusOK
	})
	tenant.AwaitOne("status=delivered")
	requireSuccess(t, runLikeTheAPI(t, s, "doctor"), "in ClickHouse")
	wrongPassword := "--clickhouse-url=" + strings.Replace(url, server.ClickHousePassword, "wrong", 1)
	requireFailure(t, runLikeTheAPI(t, s, "doctor", wrongPassword), "check the user and the password in --clickhouse-url")

	clickHouse.Crash()
	tenant.Switch(e.ID, "pause")
	tenant.Publish(eventIDs(5)...)
	awaitBacklog(t, tenant, e.ID, 5)
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("GET /deliveries", ""), http.StatusServiceUnavailable), "the delivery log is unavailable")
	requirePortalWorksWithoutTheLog(t, tenant.OpenPortal(""), e)
	awaitStatus(t, s, "only ClickHouse to be down", func(r status.Status) bool { return r.Database.ParkedDeliveries == 5 && !r.Backends[3].Up })
	requireFailure(t, tryAdmin(t, s, "status"), "clickhouse is down")
	assert.Contains(t, scrape(t, s), `hookferry_backend_up{backend="clickhouse"} 0`)
	requireFailure(t, runLikeTheAPI(t, s, "doctor"), "check that ClickHouse is up")
	for _, p := range s.Processes {
		assert.Equal(t, http.StatusOK, rig.Send(t, rig.NewRequest(t, p.Ops, "GET /readyz", "")).Status)
	}
	tenant.Switch(e.ID, "resume")
	receiver.Await(6)

	clickHouse.Start()
	clickHouse.Await()
	tenant.Await(6, "status=delivered")
	assert.Len(t, receiver.Requests(), 6)
	assert.NotContains(t, s.Output(), server.ClickHousePassword)
}

func requirePortalWorksWithoutTheLog(t *testing.T, visitor rig.Visitor, e rig.Endpoint) {
	t.Helper()
	const notice = "The delivery log is unavailable"
	path := "/endpoints/" + e.ID
	for _, page := range []string{"/", path, path + "/troubleshooting"} {
		html := visitor.Page(page)
		assert.Contains(t, html, notice, page)
		assert.NotRegexp(t, `0 attempts|No event was sent|has no deliveries|missed no events`, html, page)
	}
	for _, page := range []string{"/endpoints/new", path + "/edit", path + "/setup", path + "/delete", path + "/disable"} {
		visitor.Page(page)
	}
	assert.Contains(t, visitor.Do("POST "+path+"/setup", "").Body, "whsec_")
	for _, page := range []string{"/deliveries", path + "/deliveries"} {
		refused := visitor.Do("GET "+page, "")
		assert.Equal(t, http.StatusServiceUnavailable, refused.Status)
		assert.Contains(t, refused.Body, notice, page)
	}
}

func TestAWrongFlagCannotStartASecondLog(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, rig.ClickHouseFlag(t))
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	tenant.Publish("one")
	before := tenant.AwaitOne("status=delivered")

	for _, command := range []string{"serve", "doctor"} {
		requireFailure(t, runLikeTheAPI(t, s, command, noClickHouse), "set --clickhouse-url")
	}
	requireFailure(t, runWithStorage(t, s, "migrate"), "set --clickhouse-url")
	postgres, _ := s.Store(t).Engines()
	_, err := postgres.Get(t.Context(), tenant.Name, before.ID)
	require.Error(t, err)

	// An empty database is taken for a mistake, until the operator creates the tables in it.
	empty := rig.ClickHouseFlag(t)
	s.Stop()
	s.Flags = append(s.Flags, empty)
	s.StartAgain()
	s.Processes[0].AwaitLog("check the host and the database in --clickhouse-url")
	requireFailure(t, runLikeTheAPI(t, s, "doctor"), "had the log's tables, and has none now")
	assert.Equal(t, http.StatusServiceUnavailable, tenant.Call("GET /deliveries", "").Status)
	requireSuccess(t, runWithStorage(t, s, "migrate", empty), "fill them with hookferry repair rebuild")
	runAdmin(t, s, "repair", "rebuild")
	assert.Equal(t, before, tenant.AwaitOne(""))

	// The way back needs no ClickHouse.
	requireFailure(t, runWithStorage(t, s, "log", "revert"), "add --accept-empty-log")
	requireSuccess(t, runWithStorage(t, s, "log", "revert", "--accept-empty-log"), "repair rebuild")
	tenant.Await(0, "")
	runAdmin(t, s, "repair", "rebuild")
	assert.Equal(t, before, tenant.AwaitOne(""))
	requireSuccess(t, runLikeTheAPI(t, s, "doctor", noClickHouse), "in PostgreSQL")
}

func TestRetentionInClickHouse(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, rig.ClickHouseFlag(t))
	tenant := s.NewTenant(t)
	e, longAgo := tenant.CreateEndpoint(unused), time.Now().Add(-5*24*time.Hour)
	recorded := tenant.Record(s.Store(t),
		rig.PastDelivery{Endpoint: e, At: time.Now().Add(-time.Hour), Status: delivery.Delivered},
		rig.PastDelivery{Endpoint: e, At: longAgo, Status: delivery.Pending},
		rig.PastDelivery{Endpoint: e, At: longAgo, Status: delivery.Delivered})

	// The projector applies the retention as it starts.
	s.Stop()
	s.Flags = append(s.Flags, "--log-retention=48h")
	s.StartAgain()
	for i, d := range tenant.Await(2, "") {
		assert.Equal(t, recorded[i], d.ID)
		assert.NotEmpty(t, tenant.Delivery(d.ID).Payload)
	}
}
