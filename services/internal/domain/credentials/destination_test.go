package credentials

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachKindsDestination(t *testing.T) {
	for want, c := range map[[2]string]Credentials{
		{"https://a.example/in", "a.example"}:              {URL: "https://a.example/in"},
		{"https://sqs.example/1/orders", "sqs.example"}:    {SQS: &SQS{QueueURL: "https://sqs.example/1/orders"}},
		{"kafka://a.example:1,b.example:2/t", "a.example"}: {Kafka: &Kafka{Brokers: []string{"a.example:1", "b.example:2"}, Topic: "t"}},
		{}: {PullToken: NewPullToken()},
	} {
		assert.Equal(t, want, [2]string{c.Destination(), c.DestinationHost()})
	}
}
