//go:build chaos && linux

package chaos

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var (
	seed       = flag.Uint64("seed", 1, "decides the order of the faults, their victims and the events' receivers")
	eventCount = flag.Int("events", 40_000, "publish at least this many events")
	faultCount = flag.Int("faults", 29, "inject at least this many faults; each 29 have every kind once")
	brokers    = flag.Int("brokers", 1, "Kafka brokers: 1 or 3")
	only       = flag.String("only", "", "inject only the rounds whose names match this regular expression")
	logs       = flag.String("logs", "", "keep the output of each process in this folder")
)

// timePerFault is about what a fault and its recovery take. It spreads the events over the run.
const timePerFault = 7 * time.Second

func TestMain(m *testing.M) { rig.Main(m) }

func TestChaos(t *testing.T) {
	t.Parallel()
	require.Contains(t, []int{1, 3}, *brokers, "-brokers")
	require.Positive(t, *faultCount, "-faults")
	random := rand.New(rand.NewPCG(*seed, 0))
	rounds := shuffleRounds(t, random, *faultCount, *only)

	back := startBackEnds(t, *brokers)
	f := startFleet(t, 2, serveCommands(back))
	r := newRun(t, f, back.kafkaAddresses(), openLog(t, "pgx", back.postgresURL(back.postgresAddress)), random)
	r.back = back
	r.execute(rounds, *eventCount, float64(*eventCount)/(float64(*faultCount)*timePerFault.Seconds()))
}

func TestChaosOfDev(t *testing.T) {
	t.Parallel()
	folder, broker := t.TempDir(), rig.FreeAddress(t)
	f := startFleet(t, 1, map[service][]string{dev: {"dev", "--data-dir=" + folder, "--kafka-listen=" + broker}})
	database := filepath.Join(folder, "hookferry.db")
	_, err := os.Stat(database)
	require.NoError(t, err)
	r := newRun(t, f, []string{broker}, openLog(t, "sqlite", "file:"+database+"?mode=ro&_pragma=busy_timeout(10000)"), rand.New(rand.NewPCG(*seed, 1)))
	r.execute([]round{killing(dev), blips, networkOutage}, 3000, 200)
}
