package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/hookferry/hookferry/pkg/client"
)

func Example() {
	ctx := context.Background()
	api, err := client.New(client.Config{URL: "http://localhost:8080", APIKey: os.Getenv("HOOKFERRY_API_KEY")})
	if err != nil {
		log.Fatal(err)
	}
	endpoint, err := api.CreateEndpoint(ctx, "acme", client.EndpointSettings{
		URL: new("https://example.com/webhooks"), EventTypes: []string{"order.*"},
	})
	if err != nil {
		log.Fatal(err)
	}

	paid := client.Event{Tenant: "acme", Type: "order.paid", Data: []byte(`{"total": 1999}`)}
	_, err = api.Publish(ctx, paid, client.PublishOptions{IdempotencyKey: "ord-1042-paid"})
	if problem, ok := errors.AsType[*client.Problem](err); ok && problem.Status == http.StatusServiceUnavailable {
		fmt.Println("try again later, with the same key")
	} else if err != nil {
		log.Fatal(err)
	}

	for delivery, err := range api.Deliveries(ctx, "acme", client.DeliveryFilter{EndpointID: endpoint.ID, Statuses: []string{"failed"}}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(delivery.EventID, delivery.Reason)
	}
}
