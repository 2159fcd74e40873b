package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

type serveCommand struct {
	serveFlags `embed:""`
}

// serveFlags are those of both serve and doctor.
type serveFlags struct {
	Services []string `arg:"" optional:"" name:"service" enum:"fanout,sender,retrier,projector,api" help:"Any of ${enum}. All if none is named."`

	kafkaFlags   `embed:"" group:"Kafka"`
	CreateTopics bool `default:"true" negatable:"" group:"Kafka" help:"Create and correct the topics. If not, wait until they exist."`
	redisFlags   `embed:"" group:"Redis"`
	storageFlags `embed:""`
	Migrate      bool `default:"true" negatable:"" group:"PostgreSQL" help:"Bring the schemas up to date. If not, wait for hookferry migrate."`
	sharedFlags  `embed:""`
}

type redisFlags struct {
	RedisURL      string `placeholder:"URL" help:"Such as redis://:password@host:6379/0. Other schemes: redis+sentinel, redis+cluster, and each with rediss for TLS."`
	RedisURLFile  string `placeholder:"FILE" help:"Read --redis-url from a file. A new password in it needs no restart."`
	RedisCAFile   string `name:"redis-ca-file" placeholder:"FILE" help:"PEM CA certificates to trust instead of the system's."`
	RedisCertFile string `placeholder:"FILE" help:"PEM client certificate. A renewed one needs no restart."`
	RedisKeyFile  string `placeholder:"FILE" help:"PEM key of the client certificate."`
}

func (*serveCommand) Help() string {
	return `Run as many replicas of each service as you need. They create their topics and tables, and wait for a backend that is down.

  fanout     makes one delivery for each endpoint that subscribes to an event
  sender     makes the HTTP requests
  retrier    holds failed deliveries until their next attempt
  projector  writes the delivery log to the database
  api        serves the HTTP API, the console and the portal, and runs recoveries

All need --kafka-brokers, and all but retrier --database-url. sender and api need --redis-url and --encryption-key too, and api needs --api-key.
If the delivery log is in ClickHouse, sender, projector and api need --clickhouse-url.`
}

func (c *serveCommand) Run(ctx context.Context) error {
	n, err := c.node(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(c.missingFlags(n)...); err != nil {
		return err
	}
	if err := c.open(n); err != nil {
		return err
	}
	defer n.closeBackends()
	return n.run(ctx)
}

func (f *serveFlags) node(ctx context.Context) (*node, error) {
	if len(f.Services) == 0 {
		f.Services = allServices
	}
	access, err := f.access(ctx)
	err = errors.Join(err, f.readKeys(), readSecret("redis-url", &f.RedisURL, f.RedisURLFile), f.readURLs())
	return &node{
		sharedFlags: f.sharedFlags, services: f.Services, kafkaAccess: access,
		kafkaLimits: f.limits(), awaitsTopics: !f.CreateTopics, awaitsSchema: !f.Migrate,
	}, err
}

// missingFlags returns an error for each flag that the node's services require and that was not given.
func (f *serveFlags) missingFlags(n *node) (missing []error) {
	need := func(flag, value string, needed bool) {
		if needed && value == "" {
			missing = append(missing, fmt.Errorf("--%s is required; see hookferry serve --help", flag))
		}
	}
	need("database-url", f.DatabaseURL, n.needsStore())
	need("redis-url", f.RedisURL, n.sends())
	need("encryption-key", f.EncryptionKey, n.sends())
	need("api-key", f.APIKey, n.runs(apiService))
	return missing
}

// open configures the node, and opens each backend that it needs and has a URL for. It does not wait for a connection.
func (f *serveFlags) open(n *node) (err error) {
	if err := n.configure(); err != nil {
		return err
	}
	if n.needsStore() && f.DatabaseURL != "" {
		if !n.usesLog() {
			f.ClickHouseURL = ""
		}
		if n.store, err = f.openStore(); err != nil {
			return err
		}
	}
	if n.sends() && f.RedisURL != "" {
		files := tlsdial.Files{CA: f.RedisCAFile, Cert: f.RedisCertFile, Key: f.RedisKeyFile}
		if n.redis, err = redis.OpenWithCertificates(currentSecret(f.RedisURL, f.RedisURLFile), f.TopicPrefix, files); err != nil {
			n.closeBackends()
		}
	}
	return err
}

func (n *node) closeBackends() {
	if n.redis != nil {
		_ = n.redis.Close()
	}
	if n.store != nil {
		_ = n.store.Close()
	}
}
