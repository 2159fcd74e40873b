// Package doctor checks an installation's backends and keys, and says how to fix each problem. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkaauth"
	"github.com/hookferry/hookferry/services/internal/platform/sso"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// Config is what serve would run with. What is nil or empty is not checked.
type Config struct {
	Kafka kafka.Cluster
	Auth  kafkaauth.Config
	Redis *redis.Store
	Store *store.Store
	Vault *vault.Vault
	// Registry is nil if none of the services uses a schema registry.
	Registry *registry.Client
	// IdentityProvider is nil if people do not sign in to the console through one.
	IdentityProvider *sso.Provider

	APIKey, EncryptionKey string
	// PayloadVersions has the names in the config file, oldest first.
	PayloadVersions []string
	// CreatesTopics and Migrates say whether serve would create the topics and migrate the schema when it starts.
	CreatesTopics, Migrates bool
	// UsesLog is false if none of the services reads or writes the delivery log.
	UsesLog bool
	// MissingFlags has an error for each flag that serve requires and that was not given.
	MissingFlags []error
	// Timeout limits each step.
	Timeout time.Duration
}

// maxSteps is the most steps that the check of one backend takes.
const maxSteps = 7

// Run checks the backends concurrently.
func Run(ctx context.Context, c Config) Report {
	checks := []struct {
		subject string
		run     func(context.Context, *collector)
	}{
		{"kafka", c.checkKafka}, {"redis", c.checkRedis}, {"database", c.checkDatabase},
		{"clickhouse", c.checkClickHouse}, {"registry", c.checkRegistry}, {"sign-in", c.checkSignIn}, {"settings", c.checkSettings},
	}

	// An overall deadline, in case a client library ignores its context.
	deadline, cancel := context.WithTimeout(ctx, (maxSteps+1)*c.Timeout)
	defer cancel()
	reports := make([]Report, len(checks))
	var checking sync.WaitGroup
	for i, check := range checks {
		checking.Go(func() {
			done := make(chan Report, 1)
			go func() {
				out := &collector{subject: check.subject}
				check.run(ctx, out)
				done <- out.findings
			}()
			select {
			case reports[i] = <-done:
			case <-deadline.Done():
				reports[i] = Report{{Fault, check.subject, "the checks did not finish", "run doctor again with a longer --timeout"}}
			}
		})
	}
	checking.Wait()
	return slices.Concat(reports...)
}

// step runs one call to a backend, with the timeout.
func (c Config) step(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	err := call(ctx)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("no answer within %s: %w", c.Timeout, err)
	}
	return err
}
