package admincli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// describeDelivery says where an endpoint's deliveries go, and then what is special about them.
func describeDelivery(e client.Endpoint) string {
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(e.Kind != "", e.Kind)
	note(e.Ordered, "ordered")
	if e.Batch != nil {
		notes = append(notes, fmt.Sprint("batches of ", e.Batch.MaxEvents))
	}
	note(e.OAuth2 != nil, "oauth2")
	if e.TLS != nil {
		note(e.TLS.ClientCertificate != "", "certificate until "+e.TLS.ExpiresAt.Format(time.DateOnly))
		note(e.TLS.CA != "", "own CA")
	}
	if len(notes) == 0 {
		return destinationOf(e)
	}
	return destinationOf(e) + " (" + strings.Join(notes, ", ") + ")"
}

func destinationOf(e client.Endpoint) string {
	switch {
	case e.CredentialsError != "":
		return "(cannot be decrypted: " + e.CredentialsError + ")"
	case e.SQS != nil:
		return e.SQS.QueueURL
	case e.Kafka != nil:
		return credentials.Credentials{Kafka: &credentials.Kafka{Brokers: e.Kafka.Brokers, Topic: e.Kafka.Topic}}.Destination()
	}
	// Shorten the URL, to keep its tokens out of the terminal's scrollback.
	return cmp.Or(e.PullURL, credentials.ShortenURL(e.URL))
}
