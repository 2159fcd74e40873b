//go:build !integration

package kafkatest

import "testing"

func onApacheKafka(*testing.T, func(*testing.T, *Broker)) {}
