package rig

import (
	"math/rand/v2"

	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// OrderBytes is the size of an Order.
const OrderBytes = storetest.OrderBytes

// Order makes the payload that the benchmarks of the log use too.
func Order(r *rand.Rand) []byte { return storetest.Order(r) }
