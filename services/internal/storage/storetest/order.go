package storetest

import (
	"fmt"
	"math/rand/v2"
)

// OrderBytes is the size of an Order.
const OrderBytes = 1024

// Order makes a payload. As in real JSON, the keys repeat and the values do not.
func Order(r *rand.Rand) []byte {
	data := fmt.Appendf(nil, `{"id":"%016x%016x","created_at":"2026-03-%02dT%02d:%02d:%02dZ","currency":"EUR","total":%d,`+
		`"customer":{"id":"cus_%016x","name":"%s","phone":"+%d","address":{"street":"%s","city":"%s","postal_code":"%05d"}},"items":[`,
		r.Uint64(), r.Uint64(), 1+r.IntN(28), r.IntN(24), r.IntN(60), r.IntN(60), r.IntN(1e6),
		r.Uint64(), words(r, 16), r.Int64N(1e11), words(r, 24), words(r, 9), r.IntN(1e5))
	for len(data) < OrderBytes-220 {
		data = fmt.Appendf(data, `{"id":"li_%016x","sku":"%08X","title":"%s","quantity":%d,"unit_price":%d,"taxable":%t},`,
			r.Uint64(), r.Uint32(), words(r, 28), 1+r.IntN(9), r.IntN(1e5), r.IntN(2) == 0)
	}
	data = append(data[:len(data)-1], `],"note":"`...)
	return append(append(data, words(r, OrderBytes-len(data)-2)...), `"}`...)
}

// words has roughly the letter frequencies of English.
func words(r *rand.Rand, length int) []byte {
	const letters = "      eeeetttaaaoooiiinnsshhrrddllcumwfgypbvk"
	text := make([]byte, length)
	for i := range text {
		text[i] = letters[r.IntN(len(letters))]
	}
	return text
}
