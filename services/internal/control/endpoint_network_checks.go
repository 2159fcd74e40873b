package control

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

const (
	// lookupTimeout bounds all the lookups of one call, and maxLookups is how many run at once.
	lookupTimeout = 10 * time.Second
	maxLookups    = 16
)

// lookups is what checking settings needs from the network.
type lookups struct {
	// plainHosts has, for each host that the settings reach without TLS, the error that it gets as a new one, or nil.
	plainHosts map[string]error
	// partitions is how many the deliveries topic has. It is 0 if nothing is to be ordered, or if Kafka did not answer.
	partitions    int
	partitionsErr error
}

// lookUp fills in the lookups of each of the settings. It may wait for DNS and Kafka, so it runs before the transaction that finds out
// whether the answers are needed.
func (es *Endpoints) lookUp(ctx context.Context, all ...*Settings) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	found := lookups{plainHosts: map[string]error{}}
	var group errgroup.Group
	group.SetLimit(maxLookups)
	if slices.ContainsFunc(all, func(s *Settings) bool { return isSet(s.Ordered) }) {
		group.Go(func() error {
			found.partitions, found.partitionsErr = es.kafka.DeliveryPartitions(ctx)
			return nil
		})
	}
	var hosts []string
	for _, s := range all {
		hosts = append(hosts, s.plainHosts()...)
	}
	slices.Sort(hosts)
	var mu sync.Mutex
	for _, host := range slices.Compact(hosts) {
		group.Go(func() error {
			refusal := es.guard.CheckPlainHost(ctx, host)
			mu.Lock()
			defer mu.Unlock()
			found.plainHosts[host] = refusal
			return nil
		})
	}
	_ = group.Wait()
	for _, s := range all {
		s.found = found
	}
}

// plainHosts lists the hosts that the settings reach without TLS.
func (s *Settings) plainHosts() (hosts []string) {
	add := func(url *string) {
		if url == nil {
			return
		}
		if clean, err := credentials.CleanURL(*url); err == nil && isPlainHTTP(clean) {
			hosts = append(hosts, credentials.Host(clean))
		}
	}
	add(s.URL)
	if s.OAuth2 != nil {
		add(s.OAuth2.TokenURL)
	}
	if s.SQS != nil {
		add(s.SQS.QueueURL)
	}
	if k := s.Kafka; k != nil && isSet(k.Plaintext) && len(orZero(k.Brokers)) <= credentials.MaxBrokers {
		for _, broker := range orZero(k.Brokers) {
			add(new(brokerURL(broker, true)))
		}
	}
	return hosts
}
