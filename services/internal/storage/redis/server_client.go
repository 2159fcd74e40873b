package redis

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	goredis "github.com/redis/go-redis/v9"
)

// serverClient is the client for a URL with one address. A managed service can have more behind that address: a primary that changes
// places with its replica, or a Cluster.
type serverClient struct {
	*goredis.Client
	// cluster returns the client that takes over once the server has redirected a command.
	cluster    func() (goredis.UniversalClient, error)
	redirected atomic.Bool
}

func newServerClient(client *goredis.Client, cluster func() (goredis.UniversalClient, error)) *serverClient {
	c := &serverClient{Client: client, cluster: sync.OnceValues(cluster)}
	client.AddHook(c)
	return c
}

func (c *serverClient) Close() error {
	if c.redirected.Load() {
		if cluster, err := c.cluster(); err == nil {
			return errors.Join(cluster.Close(), c.Client.Close())
		}
	}
	return c.Client.Close()
}

// Subscribe follows a redirection too. The hooks cannot do that for a connection that only listens.
func (c *serverClient) Subscribe(ctx context.Context, channels ...string) *goredis.PubSub {
	if c.redirected.Load() {
		if cluster, err := c.cluster(); err == nil {
			return cluster.Subscribe(ctx, channels...)
		}
	}
	return c.Client.Subscribe(ctx, channels...)
}

func (*serverClient) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (c *serverClient) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, command goredis.Cmder) error {
		return c.send(func() error { return next(ctx, command) }, func(cluster goredis.UniversalClient) error {
			return cluster.Process(ctx, command)
		})
	}
}

func (c *serverClient) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return func(ctx context.Context, commands []goredis.Cmder) error {
		return c.send(func() error { return next(ctx, commands) }, func(cluster goredis.UniversalClient) error {
			_, err := cluster.Pipelined(ctx, func(pipe goredis.Pipeliner) error { return pipe.BatchProcess(ctx, commands...) })
			return err
		})
	}
}

// send repeats only what the server has refused, so nothing is written twice.
func (c *serverClient) send(toServer func() error, toCluster func(goredis.UniversalClient) error) error {
	if !c.redirected.Load() {
		err := c.findPrimary(toServer)
		if _, moved := goredis.IsMovedError(err); !moved {
			return err
		}
		c.redirected.Store(true)
	}
	cluster, err := c.cluster()
	if err != nil {
		return err
	}
	return toCluster(cluster)
}

// findPrimary works through the connections to a former primary. The library closes each one that responds with READONLY.
func (c *serverClient) findPrimary(toServer func() error) error {
	err := toServer()
	if !goredis.IsReadOnlyError(err) {
		return err
	}
	for left := c.PoolStats().TotalConns + 1; left > 0 && goredis.IsReadOnlyError(err); left-- {
		err = toServer()
	}
	return err
}
