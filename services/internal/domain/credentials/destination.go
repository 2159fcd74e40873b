package credentials

import "strings"

// Destination names, in one line, the URL, queue or topic that deliveries go to. It is empty for a pull endpoint. Mask c first.
func (c Credentials) Destination() string {
	switch {
	case c.SQS != nil:
		return c.SQS.QueueURL
	case c.Kafka != nil:
		return "kafka://" + strings.Join(c.Kafka.Brokers, ",") + "/" + c.Kafka.Topic
	}
	return c.URL
}

// DestinationHost is the host in the Destination, or the first of them. It is no secret.
func (c Credentials) DestinationHost() string {
	if c.Kafka != nil && len(c.Kafka.Brokers) > 0 {
		return Host("https://" + c.Kafka.Brokers[0])
	}
	return Host(c.Destination())
}
