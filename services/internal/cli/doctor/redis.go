package doctor

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// oldestRedis is the first with SET KEEPTTL.
const oldestRedis = 6

func (c Config) checkRedis(ctx context.Context, n *notes) {
	if c.Redis == nil {
		return
	}
	if err := c.step(ctx, c.Redis.Reach); err != nil {
		mend := "check the address and the scheme of --redis-url (rediss for TLS), and that Redis is up"
		switch {
		case goredis.IsAuthError(err):
			mend = "check the user and the password in --redis-url"
		case goredis.IsPermissionError(err):
			mend = c.redisACL()
		case tlsdial.HungUp(err):
			mend += "; it hung up, so it may want a certificate that it trusts in --redis-cert-file"
		}
		n.add(Fault, "cannot connect: "+err.Error(), cmp.Or(tlsdial.Advice("redis", err), mend))
		return
	}
	var server redis.Server
	if err := c.step(ctx, func(ctx context.Context) (err error) { server, err = c.Redis.Server(ctx); return err }); err != nil {
		n.add(Warning, "the version and the eviction policy went unchecked: "+err.Error(), "allow the user the INFO command")
	} else {
		judgeRedis(n, server)
	}
	if err := c.step(ctx, c.Redis.Rehearse); err != nil {
		n.add(Fault, "cannot use the keys: "+err.Error(), c.redisACL())
	} else {
		n.ok("scripts run")
	}
}

func (c Config) redisACL() string {
	return "redis-cli ACL SETUSER USER '~" + string(c.Kafka.Prefix) + ":*' +@connection +@scripting +@hash +@string +del +select +info '+cluster|slots'"
}

func judgeRedis(n *notes, server redis.Server) {
	n.ok("Redis %s answers", server.Version)
	first, _, _ := strings.Cut(server.Version, ".")
	if major, err := strconv.Atoi(first); err == nil && major < oldestRedis {
		n.add(Fault, "this version lacks a command that the scripts use", "upgrade to Redis 6 or later")
	}
	if server.Replica {
		n.add(Fault, "the server is a replica, which takes no writes", "give the primary in --redis-url, or its sentinels with redis+sentinel://")
	}
	if server.StrayNode {
		n.add(Fault, "the server is a node of a Cluster", "begin --redis-url with redis+cluster://")
	}
	if server.EvictionPolicy != "" {
		n.add(Warning, "when memory is full, "+server.EvictionPolicy+" may evict failure counts, or the marks that keep a retry from being sent twice",
			"set maxmemory-policy to noeviction")
	}
}
