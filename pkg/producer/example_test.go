package producer_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/hookferry/hookferry/pkg/producer"
)

func Example() {
	kafka := kfake.MustCluster(kfake.SeedTopics(1, "hookferry.events")) // Stands in for your brokers.
	defer kafka.Close()

	events, err := producer.New(producer.Config{Brokers: kafka.ListenAddrs()})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer events.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	id, err := events.Publish(ctx, producer.Event{
		Tenant: "acme",
		Type:   "order.paid",
		ID:     "ord-1042-paid",
		Data:   []byte(`{"total": 1999}`),
	})
	fmt.Println(id, err)

	_, err = events.Publish(ctx, producer.Event{Tenant: "acme", Data: []byte(`{}`)})
	fmt.Println(errors.Is(err, producer.ErrInvalidEvent), err)
	// Output:
	// ord-1042-paid <nil>
	// true invalid event: type: is required
}

func ExampleNew_tlsAndSASL() {
	login := scram.Auth{User: "orders", Pass: os.Getenv("KAFKA_PASSWORD")}
	events, err := producer.New(producer.Config{
		Brokers: []string{"kafka.example.com:9093"},
		ClientOptions: []kgo.Opt{
			kgo.DialTLSConfig(&tls.Config{MinVersion: tls.VersionTLS12}),
			kgo.SASL(login.AsSha512Mechanism()),
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer events.Close()
}
