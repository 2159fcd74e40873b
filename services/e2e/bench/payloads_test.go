//go:build linux

package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	payloadBytes = rig.OrderBytes
	// poolBytes is more than a Kafka batch holds, so no compressor sees a payload twice.
	poolBytes = 8 << 20
)

type payload struct {
	Type string          `json:"type"`
	Data json.RawMessage `json:"data"`
}

// orders are 1 KiB each.
var orders = sync.OnceValue(func() []payload {
	random := rand.New(rand.NewPCG(1, 1))
	pool := make([]payload, poolBytes/payloadBytes)
	for i := range pool {
		pool[i] = payload{Type: "order.paid", Data: rig.Order(random)}
	}
	return pool
})

var longNumber = regexp.MustCompile(`[0-9]{5,}`)

// readPayloads fills a pool from a file of events. Each copy of a line gets ids
// of its own, because a short file that is repeated would compress to nothing.
func readPayloads(path string) ([]payload, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var pool []payload
	size, number := 0, 0
	for line := range bytes.Lines(content) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var p payload
		if json.Unmarshal(line, &p) != nil || p.Type == "" || p.Data == nil {
			return nil, fmt.Errorf("%s:%d is not a JSON event with type and data", path, number)
		}
		pool, size = append(pool, p), size+len(p.Data)
	}
	if len(pool) == 0 {
		return nil, fmt.Errorf("%s has no events", path)
	}
	random := rand.New(rand.NewPCG(1, 1))
	renumber := func(digits []byte) []byte {
		fresh := bytes.Clone(digits)
		// The first stays, because a number must not begin with 0.
		for i := 1; i < len(fresh); i++ {
			fresh[i] = '0' + byte(random.IntN(10))
		}
		return fresh
	}
	for i := 0; size < poolBytes; i++ {
		pool = append(pool, payload{Type: pool[i].Type, Data: longNumber.ReplaceAllFunc(pool[i].Data, renumber)})
		size += len(pool[i].Data)
	}
	return pool, nil
}

func TestOrdersCompressNoBetterThanRealJSON(t *testing.T) {
	const batch = 1000
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	for _, p := range orders()[:batch] {
		require.Len(t, p.Data, payloadBytes)
		require.True(t, json.Valid(p.Data), "%s", p.Data)
		_, err := packer.Write(p.Data)
		require.NoError(t, err)
	}
	require.NoError(t, packer.Close())
	require.Less(t, float64(batch*payloadBytes)/float64(packed.Len()), 3.5)
}
