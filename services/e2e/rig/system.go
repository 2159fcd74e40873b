package rig

import (
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
)

// The keys that every system is started with.
const (
	APIKey        = "e2e-api-key-for-tests"
	EncryptionKey = "e2e-encryption-key-of-at-least-32-characters"
)

// Services is in the order of a system's processes, where each has one.
var Services = [...]string{"api", "fanout", "sender", "retrier", "projector"}

// System is one installation of Hookferry, with backends of its own.
type System struct {
	Addresses
	Prefix    string
	Processes []*Process
	// Flags are given to every process at its next start.
	Flags []string
	// OpenFiles, if not 0, is every process's ulimit -n from its next start.
	OpenFiles int

	tb testing.TB
	// commands holds each process's own arguments.
	commands [][]string
	past     []*Process
}

// Start returns once every process is ready. Later flags override the rig's own.
func Start(tb testing.TB, flags ...string) *System {
	tb.Helper()
	if *tlsFlag {
		return startBehindProxy(tb, flags)
	}
	return newSystem(tb, commands(tb), flags).start()
}

// StartRelease is Start with the binary at path. Replicas that are added later run the current build.
func StartRelease(tb testing.TB, path string, flags ...string) *System {
	tb.Helper()
	return newSystem(tb, commands(tb), flags).start(func(command *exec.Cmd) { command.Path = path })
}

// StartInOneProcess is Start with all services in one process, as dev always has them.
func StartInOneProcess(tb testing.TB, flags ...string) *System {
	tb.Helper()
	all := slices.DeleteFunc(commands(tb)[0], func(arg string) bool { return arg == "api" })
	return newSystem(tb, [][]string{all}, flags).start()
}

func newSystem(tb testing.TB, commands [][]string, flags []string) *System {
	s := &System{tb: tb, Prefix: "e2e-" + strings.ToLower(rand.Text()[:10]), commands: commands}
	s.Flags = append([]string{
		"--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--log-format=json", "--partitions=2",
		"--api-key=" + APIKey, "--encryption-key=" + EncryptionKey, "--topic-prefix=" + s.Prefix,
	}, flags...)
	if s.Flag("--clickhouse-url") != "" {
		// All systems share one engine, whose queries cost far more than PostgreSQL's. No test is about speed.
		s.Flags = slices.Insert(s.Flags, 0, "--max-read-time="+Timeout.String())
	}
	return s
}

// Args are the arguments of the process that serves the API.
func (s *System) Args() []string { return slices.Concat(s.commands[0], s.Flags) }

// StartAgain starts the processes again after Stop or Kill.
func (s *System) StartAgain() {
	s.tb.Helper()
	s.start()
}

func (s *System) start(adjustments ...func(*exec.Cmd)) *System {
	s.tb.Helper()
	s.past, s.Processes = append(s.past, s.Processes...), nil
	for _, command := range s.commands {
		s.Processes = append(s.Processes, launch(s.tb, slices.Concat(command, s.Flags), append(adjustments, s.limitOpenFiles)...))
	}
	for _, p := range s.Processes {
		p.awaitStart()
	}
	s.Addresses = s.Processes[0].Addresses
	return s
}

// AddReplica starts one more process of a service. It needs the build tag integration, which runs services separately.
func (s *System) AddReplica(service string) *Process {
	s.tb.Helper()
	i := slices.IndexFunc(s.commands, func(command []string) bool { return command[1] == service })
	p := launch(s.tb, slices.Concat(s.commands[i], s.Flags))
	p.awaitStart()
	s.past = append(s.past, p)
	return p
}

// Roll replaces the processes one by one with ones that have the current Flags, as a rolling restart does. It needs the build tag
// integration. The API's address changes.
func (s *System) Roll() {
	s.tb.Helper()
	for i, old := range s.Processes {
		s.Processes[i] = Launch(s.tb, slices.Concat(s.commands[i], s.Flags)...)
		s.Addresses, s.past = s.Processes[0].Addresses, append(s.past, old)
		old.Stop()
	}
}

// Stop stops every process cleanly.
func (s *System) Stop() {
	s.tb.Helper()
	for _, p := range s.Processes {
		p.Stop()
	}
}

// Kill kills every process at once.
func (s *System) Kill() {
	var killing sync.WaitGroup
	for _, p := range s.Processes {
		killing.Go(p.Kill)
	}
	killing.Wait()
}

// Output is all that the system's processes have written, earlier ones too.
func (s *System) Output() string {
	var all strings.Builder
	for _, p := range slices.Concat(s.past, s.Processes) {
		all.WriteString(p.Output())
	}
	return all.String()
}

// Client is a Kafka client that produces to the events topic.
func (s *System) Client(tb testing.TB, options ...kgo.Opt) *kgo.Client {
	tb.Helper()
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(s.Kafka...), kgo.DefaultProduceTopic(s.Prefix + ".events"), kgo.ProducerBatchMaxBytes(2 << 20),
	}, options...)...)
	require.NoError(tb, err)
	tb.Cleanup(client.Close)
	return client
}

// Produce puts the values on one partition of the events topic, in order.
func (s *System) Produce(tb testing.TB, values ...string) {
	tb.Helper()
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = kgo.KeyStringRecord("one-partition", value)
	}
	require.NoError(tb, s.Client(tb).ProduceSync(tb.Context(), records...).FirstErr())
}

// Read returns at least the first count records of a topic.
func (s *System) Read(tb testing.TB, topic string, count int) (records []*kgo.Record) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), Timeout)
	defer cancel()
	for client := s.Client(tb, kgo.ConsumeTopics(topic)); len(records) < count; {
		fetches := client.PollFetches(ctx)
		require.NoError(tb, fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

// limitOpenFiles goes through a shell, since Go cannot set a limit for a child alone.
func (s *System) limitOpenFiles(command *exec.Cmd) {
	if s.OpenFiles > 0 {
		command.Path = "/bin/sh"
		command.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, s.OpenFiles)}, command.Args...)
	}
}
