//go:build linux

package bench

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	// unlimitedRate publishes a flow as fast as the system accepts it.
	unlimitedRate = 0
	// apiConnections is how many requests publish at once.
	apiConnections = 64
)

// publisher publishes a whole flow at a rate a second, and returns once all of it is acknowledged.
type publisher func(s *testbed, f *flow, rate int) error

// pace keeps to its schedule however slow the system is, so a stall shows in the latency of every event that it delays.
func pace(ctx context.Context, f *flow, rate int, send func(event int)) {
	began := time.Now()
	for event := 0; event < len(f.sent) && ctx.Err() == nil; event++ {
		if rate != unlimitedRate {
			time.Sleep(time.Until(began.Add(time.Duration(event) * time.Second / time.Duration(rate))))
		}
		f.sent[event].mark()
		send(event)
	}
}

// eventEncoder appends the value of a flow's record.
type eventEncoder func(f *flow, event []byte, number int) []byte

func viaKafka(s *testbed, f *flow, rate int) error {
	return s.produce(s.prefix.Events(), (*flow).appendEvent, f, rate)
}

func viaTopic(topic string, encode eventEncoder) publisher {
	return func(s *testbed, f *flow, rate int) error { return s.produce(topic, encode, f, rate) }
}

func (s *testbed) produce(topic string, encode eventEncoder, f *flow, rate int) error {
	// At a low rate each event is sent at once, because its latency is measured. Higher rates are batched, as producers do.
	linger := 10 * time.Millisecond
	if rate != unlimitedRate && rate <= lowRate {
		linger = 0
	}
	client, err := kgo.NewClient(kgo.SeedBrokers(s.Kafka...), kgo.DefaultProduceTopic(topic),
		kgo.ProducerLinger(linger), kgo.ProducerBatchMaxBytes(2<<20), kgo.MaxBufferedRecords(2000), kgo.RecordDeliveryTimeout(rig.Timeout))
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, fail := context.WithCancelCause(s.b.Context())
	defer fail(nil)
	// Connecting is no part of the first event's latency.
	if _, _, err := client.ProducerID(ctx); err != nil {
		return err
	}
	var event []byte
	pace(ctx, f, rate, func(number int) {
		event = encode(f, event[:0], number)
		record := kgo.StringRecord(string(event))
		if f.to.keys > 0 {
			record.Key = fmt.Appendf(nil, "payment-%d", number%f.to.keys)
		}
		client.Produce(ctx, record, func(_ *kgo.Record, err error) {
			if err != nil {
				fail(err)
			}
		})
	})
	err = client.Flush(ctx)
	return cmp.Or(context.Cause(ctx), err)
}

func viaHTTP(s *testbed, f *flow, rate int) error {
	backlog := 0
	if rate != unlimitedRate {
		backlog = len(f.sent)
	}
	events := make(chan int, backlog)
	posting, ctx := errgroup.WithContext(s.b.Context())
	var dialling sync.WaitGroup
	for range apiConnections {
		dialling.Add(1)
		posting.Go(func() error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(s.API, "http://"))
			dialling.Done()
			if err != nil {
				return err
			}
			defer conn.Close()
			return post(conn, f, events)
		})
	}
	dialling.Wait()
	pace(ctx, f, rate, func(event int) {
		select {
		case events <- event:
		case <-ctx.Done():
		}
	})
	close(events)
	return posting.Wait()
}

// post writes requests itself, which costs far less than net/http's client.
func post(conn net.Conn, f *flow, events <-chan int) error {
	in := bufio.NewReader(conn)
	var event, request []byte
	for number := range events {
		event = f.appendEvent(event[:0], number)
		request = fmt.Appendf(request[:0], "POST /v1/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
			"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", rig.APIKey, len(event), event)
		_ = conn.SetDeadline(time.Now().Add(rig.Timeout))
		if _, err := conn.Write(request); err != nil {
			return err
		}
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			return err
		}
		body, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusAccepted {
			return fmt.Errorf("publish: %s: %s", response.Status, body)
		}
	}
	return nil
}
