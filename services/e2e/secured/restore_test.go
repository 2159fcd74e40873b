//go:build integration && linux

package secured

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// backupCommands returns the sh blocks of the docs' section on backups, in order.
func backupCommands(t *testing.T) (blocks []string) {
	_, section, _ := strings.Cut(read(t, "../../../docs/operate/operations.md"), "\n## Backups\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// latestResults returns the time of the latest success and the number of successes, from which the portal takes an endpoint's health,
// and then the successes of all endpoints, which the console's charts show.
func latestResults(t *testing.T, database *pgx.Conn) (results string) {
	require.NoError(t, database.QueryRow(t.Context(),
		`SELECT concat_ws(' ', max(delivered_at), sum(delivered) FILTER (WHERE endpoint_id NOT LIKE '*%'), sum(delivered) FILTER (WHERE endpoint_id LIKE '*%'))
		FROM rollups WHERE span_ms = 3600000`).Scan(&results))
	return results
}

func TestTheDocumentedBackupIsRestored(t *testing.T) {
	t.Parallel()
	commands := backupCommands(t)
	require.Len(t, commands, 3)
	backUp, restore, repair := commands[0], commands[1], commands[2]
	s, folder := newInstallation(t), t.TempDir()
	role := createRole(t, s.database)
	s.database = handOver(t, s.database, role)
	system := s.serve(t)
	receiver, tenant := rig.NewReceiver(t, http.StatusOK), system.NewTenant(t)
	id := tenant.CreateEndpoint(receiver.URL).ID
	tenant.Publish("delivered")
	tenant.AwaitOne("status=delivered")
	tenant.Switch(id, "pause")
	database := s.connect(t)
	park := func(event string, total int) {
		tenant.Publish(event)
		rig.Until(t, event, func() (int, bool) {
			parked := count(t, database, "backlog")
			return parked, parked == total
		})
	}
	park("parked-before", 1)
	system.Prefix = s.prefix
	system.Produce(t, "no event")
	rig.Until(t, "a dead letter", func() (int, bool) {
		letters := count(t, database, "dead_letters")
		return letters, letters == 1
	})
	runSQL(t, s.database, "UPDATE dead_letters SET republished_at = 1")
	results := latestResults(t, database)
	require.Regexp(t, `^[1-9]\d* 1 1$`, results)
	rig.Shell(t, folder, backUp, "HOOKFERRY_DATABASE_URL="+s.database)
	park("parked-after", 2)
	tenant.Await(2, "status=pending")
	system.Stop()

	s.database = handOver(t, storetest.PostgresURL(t), role)
	rig.Shell(t, folder, restore, "HOOKFERRY_DATABASE_URL="+s.database)
	database = s.connect(t)
	require.Zero(t, count(t, database, "deliveries"), "the backup leaves the log's rows out")
	require.Equal(t, 1, count(t, database, "backlog"))
	system = s.serve(t, "--no-migrate")
	rig.Shell(t, folder, repair, "HOOKFERRY_URL="+system.API, "HOOKFERRY_API_KEY="+rig.APIKey)

	assert.Equal(t, results, latestResults(t, database))
	assert.Equal(t, []int{1, 0}, []int{count(t, database, "dead_letters"), count(t, database, "dead_letters WHERE republished_at = 0")})
	tenant = system.Tenant(t, tenant.Name)
	assert.Len(t, tenant.AwaitOne("status=delivered").Attempts, 1)
	tenant.Switch(id, "resume")
	tenant.Await(3, "status=delivered")
	var bodies string
	for _, request := range receiver.Requests() {
		bodies += request.Body
	}
	assert.Contains(t, bodies, "parked-before")
	assert.Contains(t, bodies, "parked-after")
	deliversWithARetry(t, system)
}

func TestMigrateBringsBackTheLogsTables(t *testing.T) {
	t.Parallel()
	s := newInstallation(t)
	require.NoError(t, openStore(t, s.database).Migrate(t.Context()))
	runSQL(t, s.database, "DROP TABLE events, events_keys, events_sweeps, events_late, events_unused, deliveries, attempts, rollups, streams, dead_letters")
	findings, _ := s.doctor(t, "--no-migrate")
	assert.Contains(t, findings, "fault: without the tables of the delivery log; run hookferry migrate, and then hookferry repair rebuild")
	assert.Contains(t, rig.Command(t, nil, "migrate", "--database-url="+s.database).Stdout, "fill them with hookferry repair rebuild")
	findings, _ = s.doctor(t, "--no-migrate")
	assert.Contains(t, findings, "ok: up to date")
}
