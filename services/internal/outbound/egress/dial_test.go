package egress_test

import (
	"context"
	"io"
	"net"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

func TestDeadAddressCostsOnlyTheFallbackDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := resolving("2a00::1", "11.0.0.1", "11.0.0.2", "11.0.0.3")
		network.peers = map[string]peer{"tcp [2a00::1]:80": blackHole, "tcp 11.0.0.2:80": webServer}
		start := time.Now()

		require.NoError(t, get(t.Context(), network.guard(), "http://shop.test"))
		require.Equal(t, 250*time.Millisecond, time.Since(start))
		require.Equal(t, []string{"tcp [2a00::1]:80", "tcp 11.0.0.1:80", "tcp 11.0.0.2:80"}, network.dials())
	})
}

func TestSlowAddressKeepsItsChance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := resolving("11.0.0.1", "11.0.0.2")
		network.peers = map[string]peer{"tcp 11.0.0.1:80": after(9*time.Second, webServer), "tcp 11.0.0.2:80": blackHole}
		ctx, _ := egress.Track(t.Context(), time.Now().Add(10*time.Second), 0)
		require.NoError(t, get(ctx, network.guard(), "http://shop.test"))
	})
}

func TestConnectionThatCameSecondIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		late := after(time.Second, func(context.Context) (net.Conn, error) { return ours, nil })
		network := resolving("11.0.0.1", "11.0.0.2")
		network.peers = map[string]peer{"tcp 11.0.0.1:80": late, "tcp 11.0.0.2:80": webServer}

		require.NoError(t, get(t.Context(), network.guard(), "http://shop.test"))
		_, err := theirs.Read(make([]byte, 1))
		require.ErrorIs(t, err, io.EOF)
	})
}

func TestDialsAndHandshakesEndJustAfterTheDeadline(t *testing.T) {
	for _, url := range []string{"http://shop.test", "https://shop.test"} {
		synctest.Test(t, func(t *testing.T) {
			network := resolving("11.0.0.1")
			network.peers = map[string]peer{"tcp 11.0.0.1:80": blackHole, "tcp 11.0.0.1:443": mute}

			start := time.Now()
			ctx, _ := egress.Track(t.Context(), start.Add(5*time.Minute), 0)
			require.ErrorIs(t, get(ctx, network.guard(), url), context.DeadlineExceeded)
			require.Equal(t, 5*time.Minute+time.Second, time.Since(start))

			start = time.Now()
			require.ErrorIs(t, get(t.Context(), network.guard(), url), context.DeadlineExceeded)
			require.Equal(t, time.Minute, time.Since(start), "without a deadline")
		})
	}
}

func TestWhoseFailureItIs(t *testing.T) {
	const v6, v4 = "[2a00::1]:80", "11.0.0.1:80"
	for name, test := range map[string]struct {
		peers map[string]peer
		want  syscall.Errno
		ours  bool
	}{
		"no route to IPv6": {
			peers: map[string]peer{"tcp " + v6: failing(syscall.ENETUNREACH)},
			want:  syscall.ECONNREFUSED,
		},
		"IPv6 is turned off": {
			peers: map[string]peer{"tcp " + v6: failing(syscall.EADDRNOTAVAIL), "udp " + v6: failing(syscall.EADDRNOTAVAIL)},
			want:  syscall.ECONNREFUSED,
		},
		"out of ports": {
			peers: map[string]peer{"tcp " + v4: failing(syscall.EADDRNOTAVAIL), "udp " + v4: mute},
			want:  syscall.EADDRNOTAVAIL, ours: true,
		},
		"out of files":   {peers: map[string]peer{"tcp " + v4: failing(syscall.EMFILE)}, want: syscall.EMFILE, ours: true},
		"out of buffers": {peers: map[string]peer{"tcp " + v6: failing(syscall.ENOBUFS)}, want: syscall.ENOBUFS, ours: true},
	} {
		t.Run(name, func(t *testing.T) {
			network := resolving("2a00::1", "11.0.0.1")
			network.peers = test.peers
			err := get(t.Context(), network.guard(), "http://shop.test")
			require.ErrorIs(t, err, test.want)
			require.Equal(t, test.ours, egress.IsExhaustion(err))
		})
	}
}

// Go's resolver runs here on the fake dialer, which opens no socket.
func TestShortageDuringALookupIsOurs(t *testing.T) {
	lookUp := func(errno syscall.Errno) error {
		dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return failing(errno)(ctx) }
		return get(t.Context(), egress.New(egress.Config{Dial: dial}), "http://shop.test")
	}
	require.True(t, egress.IsExhaustion(lookUp(syscall.EMFILE)))

	err := lookUp(syscall.ECONNREFUSED)
	require.ErrorAs(t, err, new(*net.DNSError))
	require.False(t, egress.IsExhaustion(err))
}
