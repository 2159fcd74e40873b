package portal

import (
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// If the response to a new endpoint's form is lost, the visitor or the browser posts it again. Two endpoints would get each event twice.

// seenNow is what the form for a new endpoint has seen of its URL: the endpoints that exist at this time.
func seenNow() seenValue { return seenValue{version: strconv.FormatInt(time.Now().UnixMilli(), 10)} }

// openedAt is when the form for a new endpoint was shown. A post that does not say counts as just opened.
func (f form) openedAt() time.Time {
	millis, err := strconv.ParseInt(f.Seen["url"].version, 10, 64)
	if err != nil {
		return time.Now()
	}
	return time.UnixMilli(millis)
}

// identity names the field by which a second endpoint is recognised as the same, and such an endpoint.
func (f form) identity() (field, what string) {
	switch f.Kind() {
	case endpoint.Pull.String():
		return "description", "A pull endpoint with this description"
	case endpoint.SQS.String():
		return "sqs_queue_url", "An endpoint with this queue"
	case endpoint.Kafka.String():
		return "kafka_topic", "An endpoint with this topic"
	}
	return "url", "An endpoint with this URL"
}
