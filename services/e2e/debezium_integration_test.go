//go:build integration && linux

package e2e_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium/debeziumtest"
)

// workerSettings have the converters of Kafka's own sample file, which write the schema envelope.
const workerSettings = `
bootstrap.servers=%s
listeners=http://%s
key.converter=org.apache.kafka.connect.json.JsonConverter
value.converter=org.apache.kafka.connect.json.JsonConverter
offset.storage.file.filename=offsets
plugin.discovery=service_load
`

// connectorSettings override the recipe's. They name this test's database, and make up for a broker that creates no topics.
const connectorSettings = `
database.hostname=%s
database.port=%s
database.user=hookferry
database.dbname=postgres
topic.creation.default.partitions=2
topic.creation.default.replication.factor=1
`

func startDebezium(t *testing.T, brokers []string, database, connector string) {
	t.Helper()
	jars := os.Getenv("HOOKFERRY_TEST_DEBEZIUM_JARS")
	require.DirExists(t, jars, "run make test-integration, which fetches Debezium")
	host, port, err := net.SplitHostPort(database)
	require.NoError(t, err)
	server.Run(t, "Processing messages",
		"java", "-Xmx384m", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=.", "-cp", jars+"/*",
		"org.apache.kafka.connect.cli.ConnectStandalone",
		rig.File(t, fmt.Sprintf(workerSettings, strings.Join(brokers, ","), rig.FreeAddress(t))),
		rig.File(t, connector+fmt.Sprintf(connectorSettings, host, port)))
}

func TestBothPartnersOfAnOutboxRowGetItFromRealDebezium(t *testing.T) {
	t.Parallel()
	recipe := func(language string) string { return debeziumtest.Recipe(t, "../..", language, "outbox") }
	postgres := server.NewPostgres(t)
	postgres.Args = append(postgres.Args, "-c", "wal_level=logical")
	postgres.Init()
	postgres.Start()
	config := "--config=" + rig.File(t, recipe("yaml"))
	s := rig.StartInOneProcess(t, config)
	postgres.Await()
	shop, err := pgx.Connect(t.Context(), server.PostgresURL(postgres.Address))
	require.NoError(t, err)
	defer shop.Close(t.Context())
	execute := func(statement string, args ...any) {
		_, err := shop.Exec(t.Context(), statement, args...)
		require.NoError(t, err)
	}
	execute(recipe("sql"))

	type partner struct {
		name, secret string
		receiver     *rig.Receiver
		// payloads has what it should get, by event id.
		payloads map[string]string
	}
	var partners [3]partner
	for i := range partners {
		tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
		partners[i] = partner{tenant.Name, tenant.CreateEndpoint(receiver.URL, `"profile": "standard"`).Secret, receiver, map[string]string{}}
	}
	aggregate := "order" + rand.Text()
	insert := func(id string, buyer, seller partner) {
		// The members are in jsonb's own order.
		rest := fmt.Sprintf(`"total": 19.90, "buyer_id": %q, "order_id": 9007199254740993, "seller_id": %q}`, buyer.name, seller.name)
		execute(`INSERT INTO outbox VALUES ($1, $2, '1042', 'order.paid', $3)`, id, aggregate, `{"risk": {"score": 87, "checked": true}, `+rest)
		buyer.payloads[id] = `{"risk": {"checked": true}, ` + rest
		seller.payloads[id] = buyer.payloads[id]
	}

	// The snapshot finds the first row, and the log the second.
	insert("4d47e190-0402-4048-bc2c-89dd54343cdc", partners[0], partners[1])
	startDebezium(t, s.Kafka, postgres.Address, recipe("properties"))
	insert("0b9d6c2e-7a55-4c0e-9f3b-2f1d8a6e4c11", partners[2], partners[1])
	execute("DELETE FROM outbox")

	for _, p := range partners {
		got := map[string]bool{}
		for _, request := range p.receiver.Await(len(p.payloads)) {
			id := request.Header.Get("Webhook-Id")
			require.Contains(t, p.payloads, id)
			require.NoError(t, signature.VerifyStandard(request.Header, []byte(request.Body), p.secret))
			assert.Contains(t, request.Body, p.payloads[id])
			assert.Contains(t, request.Body, `"`+aggregate+`"`)
			got[id] = true
		}
		assert.Len(t, got, len(p.payloads))
	}

	checked := rig.Command(t, nil, "validate", config, "--live", "--topic=outbox.event."+aggregate, "--kafka-brokers="+strings.Join(s.Kafka, ","))
	assert.Zero(t, checked.Status, checked.Stderr)
	assert.Contains(t, checked.Stdout, "Records: 2. Events: 2.")
	assert.NotContains(t, checked.Stdout, "Warning")
}
