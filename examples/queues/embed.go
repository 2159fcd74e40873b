// Package queues gives the example consumers to hookferry partner-guide, which prints them. It is not a stable API.
package queues

import "embed"

// Consumers holds the programs for SQS and Kafka.
//
//go:embed sqs_consumer.py kafka_consumer.py
var Consumers embed.FS
