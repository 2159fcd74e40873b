// Package doctor checks an installation's back ends and keys, changes nothing, and says how to mend what it finds.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkaauth"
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

	APIKey, EncryptionKey string
	// CreatesTopics and Migrates say what a start would mend by itself.
	CreatesTopics, Migrates bool
	// Lacking holds the flags that serve would refuse to start without.
	Lacking []error
	// Patience bounds each step.
	Patience time.Duration
}

// mostSteps is the longest chain of steps for one back end.
const mostSteps = 5

// Run checks the back ends side by side.
func Run(ctx context.Context, c Config) Report {
	checks := []struct {
		subject string
		run     func(context.Context, *notes)
	}{{"kafka", c.checkKafka}, {"redis", c.checkRedis}, {"database", c.checkDatabase}, {"settings", c.checkSettings}}

	// This is the last resort, for a library that outstays its context.
	overdue, cancel := context.WithTimeout(ctx, (mostSteps+1)*c.Patience)
	defer cancel()
	reports := make([]Report, len(checks))
	var checking sync.WaitGroup
	for i, check := range checks {
		checking.Go(func() {
			done := make(chan Report, 1)
			go func() {
				n := &notes{subject: check.subject}
				check.run(ctx, n)
				done <- n.findings
			}()
			select {
			case reports[i] = <-done:
			case <-overdue.Done():
				reports[i] = Report{{Fault, check.subject, "the checks did not finish", "run doctor again with a longer --timeout"}}
			}
		})
	}
	checking.Wait()
	return slices.Concat(reports...)
}

// step bounds one exchange with a back end.
func (c Config) step(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	err := exchange(ctx)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("no answer within %s: %w", c.Patience, err)
	}
	return err
}
