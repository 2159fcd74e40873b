package doctor

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// minRedisVersion is the first major version with SET KEEPTTL.
const minRedisVersion = 6

const giveThePrimary = "give the primary in --redis-url, or its sentinels with redis+sentinel://"

func (c Config) checkRedis(ctx context.Context, out *collector) {
	if c.Redis == nil {
		return
	}
	if err := c.step(ctx, c.Redis.PingWithoutTimeout); err != nil {
		fix := "check the address and the scheme of --redis-url (rediss for TLS), and that Redis is up"
		switch {
		case goredis.IsAuthError(err):
			fix = "check the user and the password in --redis-url"
		case goredis.IsPermissionError(err):
			fix = c.redisACL()
		case tlsdial.HungUp(err):
			fix += "; it hung up, so it may want a certificate that it trusts in --redis-cert-file"
		}
		out.add(Fault, "cannot connect: "+err.Error(), cmp.Or(tlsdial.Advice("redis", err), fix))
		return
	}
	var server redis.Server
	if err := c.step(ctx, func(ctx context.Context) (err error) { server, err = c.Redis.Server(ctx); return err }); err != nil {
		out.add(Warning, "the version and the eviction policy went unchecked: "+err.Error(), "allow the user the INFO command")
	} else {
		checkRedisServer(out, server)
	}
	if err := c.step(ctx, c.Redis.CheckPermissions); err != nil {
		fix := c.redisACL()
		switch {
		case goredis.IsReadOnlyError(err):
			fix = giveThePrimary
		case goredis.IsOOMError(err):
			fix = "raise maxmemory, or give Hookferry a Redis of its own"
		case goredis.IsNoReplicasError(err), goredis.HasErrorPrefix(err, "MISCONF"):
			fix = "the server takes no writes: check its replicas and its disk"
		}
		out.add(Fault, "cannot use the keys: "+err.Error(), fix)
	} else {
		out.ok("scripts run")
		c.checkWakes(ctx, out)
	}
}

// checkWakes says nothing unless there is a pull endpoint, because nothing else publishes in Redis.
func (c Config) checkWakes(ctx context.Context, out *collector) {
	var kinds []endpoint.Kind
	if c.Store != nil {
		// checkDatabase reports a failure.
		_ = c.step(ctx, func(ctx context.Context) (err error) { kinds, err = c.Store.Endpoints.KindsInUse(ctx); return err })
	}
	if !slices.Contains(kinds, endpoint.Pull) {
		return
	}
	err := c.step(ctx, c.Redis.CheckWakes)
	if err == nil {
		out.ok("messages wake the consumers of pull endpoints")
		return
	}
	fix := "check that the server, and any proxy in front of it, supports PUBLISH and SUBSCRIBE"
	if goredis.IsPermissionError(err) {
		fix = "redis-cli ACL SETUSER USER '&" + string(c.Kafka.Prefix) + ":*' +publish +subscribe"
	}
	out.add(Warning, "pull endpoints get their events up to a second late: "+err.Error(), fix)
}

func (c Config) redisACL() string {
	return "redis-cli ACL SETUSER USER '~" + string(c.Kafka.Prefix) + ":*' +@connection +@scripting +@hash +@string +del +select +info '+cluster|slots'"
}

func checkRedisServer(out *collector, server redis.Server) {
	out.ok("Redis %s answers", server.Version)
	first, _, _ := strings.Cut(server.Version, ".")
	if major, err := strconv.Atoi(first); err == nil && major < minRedisVersion {
		out.add(Fault, "this version lacks a command that the scripts use", "upgrade to Redis 6 or later")
	}
	if server.Replica {
		out.add(Fault, "the server is a replica, which takes no writes", giveThePrimary)
	}
	if server.UnexpectedCluster {
		out.add(Warning, "the server is a node of a Cluster, whose other nodes are not found while this address is down",
			"begin --redis-url with redis+cluster://, and list several nodes unless the provider has one name for them all")
	}
	if server.EvictionPolicy != "" {
		out.add(Warning, "when memory is full, "+server.EvictionPolicy+" may evict failure counts, or the marks that keep a retry from being sent twice",
			"set maxmemory-policy to noeviction")
	}
}
