//go:build !integration

package kafkatest

import "testing"

func onApacheKafka(*testing.T, func(*testing.T, *Broker)) {}

// Seeds is how many runs a seeded simulation makes.
const Seeds = 4
