//go:build chaos && linux

package chaos

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const (
	prefix = topics.Prefix("chaos")
	// partitions is how many each topic has at the start.
	partitions = 4
)

type service string

const (
	api       service = "api"
	fanout    service = "fanout"
	sender    service = "sender"
	retrier   service = "retrier"
	projector service = "projector"
	dev       service = "dev"
)

var services = []service{api, fanout, sender, retrier, projector}

// fleet is the running replicas of each service.
type fleet struct {
	t        *testing.T
	commands map[service][]string
	flags    []string

	// mu lets the publisher read replicas, which only the test's goroutine changes.
	mu       sync.Mutex
	replicas map[service][]*rig.Process
}

func serveCommands(b *backEnds) map[service][]string {
	commands := map[service][]string{}
	for _, s := range services {
		commands[s] = []string{
			"serve", string(s), "--kafka-brokers=" + strings.Join(b.kafkaAddresses(), ","), "--allow-networks=127.0.0.0/8",
			"--redis-url=redis://" + b.toRedis.Listen, "--database-url=" + b.postgresURL(b.toPostgres.Listen),
		}
		if b.clickHouse != nil {
			commands[s] = append(commands[s], "--clickhouse-url="+server.ClickHouseURL(b.toClickHouse.Listen))
		}
	}
	return commands
}

func startFleet(t *testing.T, replicas int, commands map[service][]string, moreConfig string) *fleet {
	f := &fleet{t: t, commands: commands, replicas: map[service][]*rig.Process{}, flags: []string{
		"--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--log-format=json", fmt.Sprint("--partitions=", partitions), "--topic-prefix=" + string(prefix),
		"--api-key=" + rig.APIKey, "--encryption-key=" + rig.EncryptionKey, "--config=" + rig.File(t, moreConfig+profiles),
	}}
	for s := range commands {
		f.scale(s, replicas)
	}
	return f
}

func (f *fleet) add(s service) {
	p := rig.Launch(f.t, slices.Concat(f.commands[s], f.flags)...)
	if *logs != "" {
		f.t.Cleanup(func() {
			require.NoError(f.t, os.MkdirAll(*logs, 0o750))
			require.NoError(f.t, os.WriteFile(filepath.Join(*logs, fmt.Sprintf("%s-%d.log", s, p.PID())), []byte(p.Output()), 0o600))
		})
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replicas[s] = append(f.replicas[s], p)
}

// take removes a replica from the fleet. The caller must stop it.
func (f *fleet) take(s service, i int) *rig.Process {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := f.replicas[s][i]
	f.replicas[s] = slices.Delete(f.replicas[s], i, i+1)
	return p
}

// scale stops the oldest replicas, or adds new ones.
func (f *fleet) scale(s service, replicas int) {
	for len(f.replicas[s]) > replicas {
		f.take(s, 0).Stop()
	}
	for len(f.replicas[s]) < replicas {
		f.add(s)
	}
}

func (f *fleet) apiURLs() (urls []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range slices.Concat(f.replicas[api], f.replicas[dev]) {
		urls = append(urls, p.API)
	}
	return urls
}

func (f *fleet) client() *rig.System {
	return &rig.System{Addresses: rig.Addresses{API: f.apiURLs()[0]}}
}
