package redis

import (
	"context"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

// Server is what the Redis that holds the board says of itself.
type Server struct {
	Version string
	Replica bool
	// StrayNode is a node of a Cluster that the URL takes for a single server.
	StrayNode bool
	// EvictionPolicy is empty if the server never evicts.
	EvictionPolicy string
}

// Server asks with INFO, because managed services refuse CONFIG.
func (b *Store) Server(ctx context.Context) (_ Server, err error) {
	node := b.client
	cluster, clustered := b.client.(*goredis.ClusterClient)
	if clustered {
		if node, err = cluster.MasterForKey(ctx, b.entries); err != nil {
			return Server{}, err
		}
	}
	text, err := node.Info(ctx).Result()
	if err != nil {
		return Server{}, err
	}
	info := map[string]string{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[key] = value
	}
	server := Server{Version: info["redis_version"], Replica: info["role"] == "slave", StrayNode: !clustered && info["cluster_enabled"] == "1"}
	if info["maxmemory"] != "0" && info["maxmemory_policy"] != "noeviction" {
		server.EvictionPolicy = info["maxmemory_policy"]
	}
	return server, nil
}

// Reach is Ping with the caller's own patience.
func (b *Store) Reach(ctx context.Context) error { return b.client.Ping(ctx).Err() }

// Rehearse reads the board, releases a claim that nobody has, and runs a script that has nothing to change.
func (b *Store) Rehearse(ctx context.Context) error {
	if err := b.client.HMGet(ctx, b.entries, "").Err(); err != nil {
		return err
	}
	if err := b.client.Del(ctx, b.markKey(Attempt{})).Err(); err != nil {
		return err
	}
	return applyScript.Run(ctx, b.client, []string{b.entries}, markSeconds).Err()
}
