//go:build integration && linux

package secured

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

type redisServer struct {
	*redis.Client
	address string
	kill    func()
}

// startRedis asks for the password and, if files are given, for TLS with a client certificate.
func startRedis(t *testing.T, files *tlsdial.Files, more ...string) redisServer {
	address := rig.FreeAddress(t)
	options := &redis.Options{Addr: address, Password: password}
	args := []string{"redis-server", "--bind", "127.0.0.1", "--port", portOf(address), "--save", "",
		"--requirepass", password, "--masterauth", password, "--repl-diskless-sync-delay", "0"}
	if files != nil {
		args = append(args, "--port", "0", "--tls-port", portOf(address), "--tls-cluster", "yes", "--tls-replication", "yes",
			"--tls-ca-cert-file", files.CA, "--tls-cert-file", files.Cert, "--tls-key-file", files.Key)
		dialer, err := tlsdial.New("redis", *files, nil)
		require.NoError(t, err)
		options.Dialer = dialer.DialContext
	}
	started := redisServer{redis.NewClient(options), address, server.Run(t, "Ready to accept connections", append(args, more...)...).Crash}
	t.Cleanup(func() { assert.NoError(t, started.Close()) })
	return started
}

func (s redisServer) awaitInfo(t *testing.T, text string, command ...any) {
	t.Helper()
	rig.Until(t, text, func() (string, bool) {
		info := fmt.Sprint(s.Do(t.Context(), command...).Val())
		return info, strings.Contains(info, text)
	})
}

// killOnceReplicated kills a master once its replica has caught up.
func (s redisServer) killOnceReplicated(t *testing.T) {
	connection := s.Conn()
	defer connection.Close()
	require.NoError(t, connection.Set(t.Context(), "{health}:copied", 1, 0).Err())
	require.EqualValues(t, 1, connection.Wait(t.Context(), 1, rig.Timeout).Val())
	s.kill()
}

func certificateFlags(files tlsdial.Files) []string {
	return []string{"--redis-ca-file=" + files.CA, "--redis-cert-file=" + files.Cert, "--redis-key-file=" + files.Key}
}

// countsAndDisables makes an endpoint fail three times, calls midway, and checks that two more failures disable it.
func countsAndDisables(t *testing.T, system *rig.System, midway func()) {
	// This connects to Redis. On a busy machine that can time out, and failures meanwhile would not be counted.
	deliversWithARetry(t, system)
	receiver, tenant := rig.NewReceiver(t, http.StatusInternalServerError), system.NewTenant(t)
	id := tenant.CreateEndpoint(receiver.URL, `"profile": "brittle"`).ID
	awaitCount := func(count int, status string) {
		t.Helper()
		rig.Until(t, fmt.Sprintf("%d failures", count), func() (rig.Response, bool) {
			response := tenant.Call("GET /endpoints/"+id, "")
			if response.Status != http.StatusOK {
				return response, false
			}
			e := rig.Decode[rig.Endpoint](t, response, http.StatusOK)
			return response, e.ConsecutiveFailures == count && e.Status == status
		})
	}
	tenant.Publish("1", "2", "3")
	awaitCount(3, "enabled")
	midway()
	awaitCount(3, "enabled")
	tenant.Publish("4", "5")
	awaitCount(5, "disabled")
	tenant.Publish("6")
	skipped := tenant.AwaitOne("status=skipped")

	receiver.RespondWith(http.StatusOK)
	assert.Zero(t, tenant.Switch(id, "enable").ConsecutiveFailures)
	tenant.Replay(skipped.ID)
	tenant.AwaitOne("status=delivered")
	deliversWithARetry(t, system)
	assert.NotContains(t, system.Output(), password)
}

// addPullEndpoint makes doctor check that wake-ups get through.
func addPullEndpoint(t *testing.T, system *rig.System) {
	rig.Decode[rig.Endpoint](t, system.NewTenant(t).Call("POST /endpoints", `{"kind": "pull"}`), http.StatusCreated)
}

func TestRedisWithTLS(t *testing.T) {
	t.Parallel()
	s, files := newInstallation(t), tlstest.NewAuthority(t).Issue(t, "redis")
	secured, flags := startRedis(t, &files), certificateFlags(files)
	s.redis = "rediss://:" + password + "@" + secured.address + "/2"
	countsAndDisables(t, s.serve(t, flags...), func() { s.awaitClean(t, flags...) })

	for advice, flags := range map[string][]string{
		"in --redis-ca-file":        nil,
		"--redis-cert-file":         flags[:1],
		"the password":              append(slices.Clone(flags), "--redis-url=rediss://:mistaken@"+secured.address),
		"a name that is in its":     append(slices.Clone(flags), "--redis-url="+s.redis+"?tls_server_name=other.test"),
		"--redis-url (rediss for T": {"--redis-url=redis://" + secured.address},
	} {
		findings, healthy := s.doctor(t, flags...)
		assert.False(t, healthy, advice)
		assert.Contains(t, findings, advice)
	}

	require.NoError(t, secured.Do(t.Context(), "CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru").Err())
	require.NoError(t, secured.Do(t.Context(), "ACL", "SETUSER", "default", "-@scripting").Err())
	findings, _ := s.doctor(t, flags...)
	assert.Contains(t, findings, "warning: when memory is full, allkeys-lru may evict")
	assert.Contains(t, findings, "fault: cannot use the keys: NOPERM")
}

func TestTheRedisACLThatDoctorAdvisesIsEnough(t *testing.T) {
	t.Parallel()
	for scheme, options := range map[string][]string{"redis": nil, "redis+cluster": {"--cluster-enabled", "yes", "--cluster-port", portOf(rig.FreeAddress(t))}} {
		s, guarded := newInstallation(t), startRedis(t, nil, options...)
		if options != nil {
			require.NoError(t, guarded.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
			guarded.awaitInfo(t, "cluster_state:ok", "CLUSTER", "INFO")
		}
		s.redis = scheme + "://limited:" + password + "@" + guarded.address
		require.NoError(t, guarded.ACLSetUser(t.Context(), "limited", "on", ">"+password).Err())
		followAdvice := func() {
			findings, _ := s.doctor(t)
			_, advice, advised := strings.Cut(findings, "ACL SETUSER USER ")
			require.True(t, advised, findings)
			rules, _, _ := strings.Cut(advice, "\n")
			require.NoError(t, guarded.ACLSetUser(t.Context(), "limited", strings.Fields(strings.ReplaceAll(rules, "'", ""))...).Err())
		}
		followAdvice()
		system := s.serve(t)
		countsAndDisables(t, system, func() { s.awaitClean(t) })

		addPullEndpoint(t, system)
		followAdvice()
		s.awaitClean(t)

		// Only a requeue deletes keys.
		require.NoError(t, guarded.ACLSetUser(t.Context(), "limited", "-del").Err())
		findings, _ := s.doctor(t)
		assert.Contains(t, findings, "fault: cannot use the keys: NOPERM")
	}
}

const sentinelSettings = `bind 127.0.0.1
port %s
requirepass sentinels-own
sentinel monitor primary 127.0.0.1 %s 1
sentinel auth-pass primary %s
sentinel down-after-milliseconds primary 3000
sentinel failover-timeout primary 10000
`

func TestSentinelFailover(t *testing.T) {
	t.Parallel()
	s, master, address := newInstallation(t), startRedis(t, nil), rig.FreeAddress(t)
	replica := startRedis(t, nil, "--replicaof", "127.0.0.1", portOf(master.address))
	replica.awaitInfo(t, "master_link_status:up", "INFO")
	server.Run(t, "+slave", "redis-server", rig.File(t, fmt.Sprintf(sentinelSettings, portOf(address), portOf(master.address), password)), "--sentinel")

	s.redis = "redis://:" + password + "@" + replica.address
	findings, _ := s.doctor(t)
	assert.Contains(t, findings, "fault: the server is a replica")

	s.redis = "redis+sentinel://:" + password + "@" + address + "/primary/1?sentinel_password=sentinels-own"
	system := s.serve(t)
	addPullEndpoint(t, system)
	countsAndDisables(t, system, func() {
		master.killOnceReplicated(t)
		replica.awaitInfo(t, "role:master", "INFO")
	})
	s.awaitClean(t)
}

func TestClusterFailover(t *testing.T) {
	t.Parallel()
	s, files := newInstallation(t), tlstest.NewAuthority(t).Issue(t, "redis")
	var nodes []redisServer
	for range 4 {
		bus := portOf(rig.FreeAddress(t))
		node := startRedis(t, &files, "--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", "3000")
		for _, other := range nodes {
			require.NoError(t, other.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", portOf(node.address), bus).Err())
		}
		nodes = append(nodes, node)
	}
	// The URL names only the first two masters. The third holds the health keys, and has the only replica.
	owner, replica, slot := nodes[2], nodes[3], int(nodes[0].ClusterKeySlot(t.Context(), "{health}").Val())
	for i, slots := range [][2]int{{0, slot - 1}, {slot + 1, 16383}, {slot, slot}} {
		require.NoError(t, nodes[i].ClusterAddSlotsRange(t.Context(), slots[0], slots[1]).Err())
	}
	ownerID := owner.ClusterMyID(t.Context()).Val()
	replica.awaitInfo(t, "OK", "CLUSTER", "REPLICATE", ownerID)
	replica.awaitInfo(t, "master_link_status:up", "INFO")
	for _, node := range nodes {
		node.awaitInfo(t, "cluster_state:ok", "CLUSTER", "INFO")
		node.awaitInfo(t, "slave "+ownerID, "CLUSTER", "NODES")
	}

	flags := certificateFlags(files)
	s.redis = "rediss://:" + password + "@" + owner.address
	findings, _ := s.doctor(t, flags...)
	assert.Contains(t, findings, "begin --redis-url with redis+cluster://")

	s.redis = "rediss+cluster://:" + password + "@" + nodes[0].address + "," + nodes[1].address
	countsAndDisables(t, s.serve(t, flags...), func() {
		owner.killOnceReplicated(t)
		replica.awaitInfo(t, "role:master", "INFO")
	})
	s.awaitClean(t, flags...)
}
