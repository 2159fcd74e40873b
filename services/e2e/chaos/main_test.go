//go:build chaos && linux

package chaos

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

var (
	seed       = flag.Uint64("seed", 1, "decides the order of the faults, their victims and the events' receivers")
	eventCount = flag.Int("events", 40_000, "publish at least this many events")
	faultCount = flag.Int("faults", 0, "inject at least this many faults; by default, every kind once")
	engine     = flag.String("engine", "postgres", "the delivery log's engine: postgres or clickhouse")
	brokers    = flag.Int("brokers", 1, "Kafka brokers: 1 or 3")
	only       = flag.String("only", "", "inject only the rounds whose names match this regular expression")
	unordered  = flag.Bool("unordered", false, "create the ordered endpoints without their order, which must make the test fail")
	logs       = flag.String("logs", "", "keep the output of each process in this folder")
)

// timePerFault is about what a fault and its recovery take. It spreads the events over the run.
const timePerFault = 7 * time.Second

func TestMain(m *testing.M) { rig.Main(m) }

func TestChaos(t *testing.T) {
	t.Parallel()
	require.Contains(t, []int{1, 3}, *brokers, "-brokers")
	require.Contains(t, []string{"postgres", "clickhouse"}, *engine, "-engine")
	require.GreaterOrEqual(t, *faultCount, 0, "-faults")
	random := rand.New(rand.NewPCG(*seed, 0))
	onClickHouse := *engine == "clickhouse"
	chosen := chooseRounds(t, *only, onClickHouse)
	faults := cmp.Or(*faultCount, countFaults(chosen))
	rounds := shuffleRounds(random, chosen, faults)

	back := startBackEnds(t, *brokers, onClickHouse)
	source := newAvroSource(t)
	f := startFleet(t, 2, serveCommands(back), source.config())
	r := newRun(t, f, back.kafkaAddresses(), back.openLog(t), random)
	r.back = back
	r.useSource(source)
	r.execute(rounds, *eventCount, float64(*eventCount)/(float64(faults)*timePerFault.Seconds()))
}

func TestChaosOfDev(t *testing.T) {
	t.Parallel()
	folder, broker := t.TempDir(), rig.FreeAddress(t)
	f := startFleet(t, 1, map[service][]string{dev: {"dev", "--data-dir=" + folder, "--kafka-listen=" + broker}}, "")
	database := filepath.Join(folder, "hookferry.db")
	require.FileExists(t, database)
	opened, err := store.OpenSQLite(database, false)
	require.NoError(t, err)
	defer opened.Close()
	r := newRun(t, f, []string{broker}, opened.Log, rand.New(rand.NewPCG(*seed, 1)))
	r.execute([]round{killing(dev), blips, networkOutage}, 3000, 200)
}
