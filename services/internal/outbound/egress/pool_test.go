package egress

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestWhatIsKeptForAnOriginIsBounded(t *testing.T) {
	guard := New(Config{})
	transport := guard.Transport()
	for i := range maxQuirks + 10 {
		to := origin{host: fmt.Sprint("h", i)}
		transport.quirks.add(to, http1Only)
		p, s := transport.acquire(to, nil, false, time.Now()), &socket{limiter: guard.sockets}
		p.add(s)
		p.release()
		require.Len(t, transport.pools, 1)
		require.NoError(t, s.Close())
	}
	require.Empty(t, transport.pools)
	require.Len(t, transport.quirks.until, maxQuirks)
}
