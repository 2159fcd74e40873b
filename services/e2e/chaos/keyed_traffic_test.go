//go:build chaos && linux

package chaos

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// Each publishInterval, every keyed endpoint gets keyedBurst events of one key, so that they would race without an order.
	keyedBurst = 3
	// One in inLongList of them is for a long list of tenants.
	inLongList = 7
	// orderedDumpSize is over a tenant's budget in fan-out.
	orderedDumpSize = 1500
	consumersEach   = 2
	pullLease       = 2 * time.Second
)

// keyed is the keyed endpoints' part of a run.
type keyed struct {
	ledger    *ledger
	endpoints [len(modes)]*keyedEndpoint
	// kafka keeps each key in its partition when partitions are added, as a producer that wants an order must.
	kafka *kgo.Client
	// publishing makes the ledger's order Kafka's.
	publishing sync.Mutex
}

func (r *run) produceKeyed(m mode, key int, f fate) {
	k := r.keyed
	k.publishing.Lock()
	defer k.publishing.Unlock()
	number, name := k.ledger.add(m, key, f), fmt.Sprint("key-", key)
	// Half of the keys are named by the event, and half by its record.
	record, member := &kgo.Record{Partition: int32(key % partitions), Key: []byte(name)}, ""
	if key/2%2 == 0 {
		record.Key, member = []byte(strconv.Itoa(number)), fmt.Sprintf(`"ordering_key":%q,`, name)
	}
	// A long list takes another way through fan-out, and must keep its place among the tenant's own events.
	audience := strconv.Quote(k.endpoints[m].tenant)
	if number%inLongList == 0 && m != overflowing {
		audience = `[` + audience + `, "a", "b", "c", "d", "e", "f", "g", "h"]`
	}
	record.Value = fmt.Appendf(nil, `{"tenant":%s,"type":"t","id":"%d",%s"data":%s}`, audience, number, member, payload(number, 0))
	r.sendWith(k.kafka, record, func() { k.ledger.acknowledge(number) })
}

// publishKeyed publishes until ctx ends.
func (r *run) publishKeyed(ctx context.Context) {
	random := rand.New(rand.NewPCG(*seed, 3))
	background.Every(ctx, publishInterval, func(context.Context) {
		for m, spec := range modes {
			key := random.IntN(spec.keys)
			for range keyedBurst {
				r.produceKeyed(mode(m), key, drawFate(random, mode(m)))
			}
		}
	})
}

func drawFate(random *rand.Rand, m mode) fate {
	switch drawn := random.IntN(100); {
	case drawn < 2 && !modes[m].isPull:
		return rejected
	case m == stuck:
		return welcome
	case drawn < 3:
		return refusedTwice
	case drawn < 7:
		return refusedOnce
	}
	return welcome
}

// dumpInOrder uses the keys of one partition, because each fan-out has a budget of its own.
func (r *run) dumpInOrder() {
	for i := range orderedDumpSize {
		r.produceKeyed(overflowing, i*partitions%modes[overflowing].keys, welcome)
	}
}

// countOverflowed counts a tenant's records in the overflow topic.
func (r *run) countOverflowed(tenant string) (count int) {
	ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
	defer cancel()
	starts, err := r.admin.ListStartOffsets(ctx, prefix.Overflow())
	require.NoError(r.t, err)
	ends, err := r.admin.ListEndOffsets(ctx, prefix.Overflow())
	require.NoError(r.t, err)
	var left int64
	ends.Each(func(end kadm.ListedOffset) { left += end.Offset - starts[end.Topic][end.Partition].Offset })
	r.keyed.kafka.AddConsumeTopics(prefix.Overflow())
	for left > 0 && ctx.Err() == nil {
		r.keyed.kafka.PollFetches(ctx).EachRecord(func(record *kgo.Record) {
			if left--; bytes.Contains(record.Value, []byte(tenant)) {
				count++
			}
		})
	}
	return count
}

// holdKeys lets go of what was held through the last round, and holds a key and an endpoint through the next.
func (r *run) holdKeys() {
	r.releaseKeys()
	turn := len(r.history)
	action, f := "/pause", refusedOnce
	// An endpoint without an order would skip its events while it is disabled, and cannot give one up.
	if turn%3 == 1 && !*unordered {
		action, f = "/disable", hopeless
	}
	r.produceKeyed(stuck, turn%modes[stuck].keys, f)
	// Every third round lets it catch up. Its retries take a second each, so a whole run's backlog would outlast the final wait.
	if turn%3 != 2 {
		r.post(r.keyed.endpoints[switched].path()+action, http.StatusOK)
	}
}

func (r *run) releaseKeys() {
	for _, action := range []string{"/resume", "/enable"} {
		r.post(r.keyed.endpoints[switched].path()+action, http.StatusOK)
	}
	r.freeStuckKeys()
}

func (r *run) freeStuckKeys() {
	e := r.keyed.endpoints[stuck]
	waiting := rig.Decode[struct{ Items []client.WaitingKey }](r.t, r.fleet.client().Call(r.t, "GET "+e.path()+"/waiting-keys", ""), http.StatusOK)
	for _, key := range waiting.Items {
		number, err := strconv.Atoi(key.EventID)
		require.NoError(r.t, err)
		if r.keyed.ledger.fateOf(number) == hopeless && key.AttemptCount > 0 {
			// The log may not have the delivery yet. The next call then gives it up.
			r.post("/v1/tenants/"+e.tenant+"/deliveries/"+key.DeliveryID+"/give-up", http.StatusOK, http.StatusNotFound)
		}
	}
	r.post(e.path()+"/retry", http.StatusAccepted)
}

func (r *run) post(path string, statuses ...int) {
	response := r.fleet.client().Call(r.t, "POST "+path, "")
	require.Contains(r.t, statuses, response.Status, "%s: %s", path, response.Body)
}

// startConsumers polls the pull endpoints until the test ends.
func (r *run) startConsumers() {
	ctx, cancel := context.WithCancel(r.t.Context())
	var consuming sync.WaitGroup
	for m, spec := range modes {
		for i := 0; spec.isPull && i < consumersEach; i++ {
			consuming.Go(func() {
				for turn := i; ctx.Err() == nil; turn++ {
					if urls := r.fleet.apiURLs(); len(urls) == 0 || !r.consume(mode(m), urls[turn%len(urls)]) {
						background.Sleep(ctx, publishInterval)
					}
				}
			})
		}
	}
	r.t.Cleanup(func() {
		cancel()
		consuming.Wait()
	})
}

// consume receives once, and acknowledges what it accepts. It drops the other leases. It returns false if the API did not respond.
func (r *run) consume(m mode, apiURL string) bool {
	e := r.keyed.endpoints[m]
	url := apiURL + "/v1/pull/" + e.id
	status, body := r.callWithKey(e.pullToken, http.MethodPost, url+"/receive", fmt.Sprintf(`{"max": 50, "wait": "1s", "lease": %q}`, pullLease))
	var received struct {
		Items []struct{ Receipt, Body string }
	}
	if status != http.StatusOK || json.Unmarshal(body, &received) != nil {
		return false
	}
	var receipts []string
	for _, item := range received.Items {
		if r.keyed.ledger.offer(m, numbersIn([]byte(item.Body))) == http.StatusOK {
			receipts = append(receipts, item.Receipt)
		}
	}
	if len(receipts) > 0 {
		ack, _ := json.Marshal(map[string][]string{"receipts": receipts}) // Strings always encode.
		status, _ = r.callWithKey(e.pullToken, http.MethodPost, url+"/ack", string(ack))
	}
	return status == http.StatusOK
}
