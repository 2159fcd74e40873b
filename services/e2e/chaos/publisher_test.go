//go:build chaos && linux

package chaos

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// publishInterval groups events into batches. Sending them one by one would use too much of a small machine's CPU.
const publishInterval = 250 * time.Millisecond

var apiClient = &http.Client{Timeout: 2 * time.Second}

// publish publishes rate events a second until stop is called. Most events go straight to Kafka, and some through each API or the Avro source.
func (r *run) publish(rate float64) (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var publishing sync.WaitGroup
	random, began, sent := rand.New(rand.NewPCG(*seed, 2)), time.Now(), 0
	publishing.Go(func() {
		background.Every(ctx, publishInterval, func(context.Context) {
			for ; float64(sent) < rate*time.Since(began).Seconds(); sent++ {
				k := drawKind(random)
				if schema := r.steadySchema(sent, k); schema != nil {
					r.produceAvro(schema)
				} else {
					r.produce(k)
				}
			}
		})
	})
	publishing.Go(func() {
		background.Every(ctx, publishInterval, func(context.Context) {
			for _, url := range r.fleet.apiURLs() {
				// An event whose request failed may or may not arrive. It is not retried.
				if number, event := r.newEvent(healthy); r.call(http.MethodPost, url+"/v1/events", event) == http.StatusAccepted {
					r.recorder.acknowledge(number)
				}
			}
		})
	})
	publishing.Go(func() { r.publishKeyed(ctx) })
	stop = func() {
		cancel()
		publishing.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

func drawKind(random *rand.Rand) kind {
	drawn := random.IntN(1000)
	for k, spec := range kinds {
		if drawn -= spec.share; drawn < 0 {
			return kind(k)
		}
	}
	return healthy
}

func (r *run) newEvent(k kind) (number int, event string) {
	number, target := r.recorder.addEvent(k)
	padding := 0
	if k == wide {
		padding = largeEventBytes
	}
	return number, fmt.Sprintf(`{"tenant":%q,"type":"t","id":"%d","data":%s}`, r.receivers.targets[k][target].tenant, number, payload(number, padding))
}

func (r *run) produce(k kind) {
	number, event := r.newEvent(k)
	r.send(number, kgo.KeyStringRecord(strconv.Itoa(number), event))
}

func (r *run) send(number int, record *kgo.Record) {
	r.sendWith(r.kafka, record, func() { r.recorder.acknowledge(number) })
}

func (r *run) sendWith(client *kgo.Client, record *kgo.Record, acknowledged func()) {
	r.produced.Add(1)
	client.Produce(r.t.Context(), record, func(_ *kgo.Record, err error) {
		defer r.produceDone.Add(1)
		if err == nil {
			acknowledged()
		}
	})
}

func (r *run) burst(k kind, count int) {
	for range count {
		r.produce(k)
	}
}

// call returns the status, or 0 if none came.
func (r *run) call(method, url, body string) int {
	status, _ := r.callWithKey(rig.APIKey, method, url, body)
	return status
}

func (r *run) callWithKey(key, method, url, body string) (status int, answer []byte) {
	request, err := http.NewRequestWithContext(r.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		return 0, nil
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	response, err := apiClient.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	answer, _ = io.ReadAll(response.Body) // One that is cut short does not parse.
	return response.StatusCode, answer
}
