package egress_test

import (
	"context"
	"io"
	"net"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

func dialBroker(t *testing.T, guard *egress.Guard, plaintext bool) (*egress.Conn, *egress.Request, error) {
	ctx, request := egress.Track(t.Context(), time.Now().Add(time.Minute), 0)
	t.Cleanup(request.End)
	conn, err := guard.Dial(ctx, egress.Target{Address: "kafka.shop.test:9093", Plaintext: plaintext})
	if err == nil {
		t.Cleanup(conn.Abort)
	}
	return conn, request, err
}

func TestDialKeepsTheOperatorsRules(t *testing.T) {
	private := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for name, test := range map[string]struct {
		config    egress.Config
		address   string
		plaintext bool
		want      error
	}{
		"a private address":               {address: "10.0.0.1", want: egress.ErrRefused},
		"a private address in plaintext":  {config: egress.Config{AllowHTTP: true}, address: "10.0.0.1", plaintext: true, want: egress.ErrRefused},
		"plaintext to a public address":   {config: egress.Config{AllowNetworks: private}, address: "11.0.0.1", plaintext: true, want: egress.ErrLeavesNetworks},
		"plaintext where HTTP is allowed": {config: egress.Config{AllowHTTP: true}, address: "11.0.0.1", plaintext: true},
		"plaintext in an allowed network": {config: egress.Config{AllowNetworks: private}, address: "10.0.0.1", plaintext: true},
		"plaintext with HTTPS only": {
			config: egress.Config{AllowNetworks: private, HTTPSOnly: true}, address: "10.0.0.1", plaintext: true, want: egress.ErrPlainHTTP,
		},
	} {
		t.Run(name, func(t *testing.T) {
			network := resolving(test.address)
			network.peers = map[string]peer{"tcp " + test.address + ":9093": mute}
			test.config.Resolver, test.config.Dial = network, network.dial
			_, _, err := dialBroker(t, egress.New(test.config), test.plaintext)
			require.ErrorIs(t, err, test.want)
			require.Equal(t, test.want != nil, len(network.dials()) == 0)
		})
	}
}

func TestDialSpeaksTLSByDefault(t *testing.T) {
	network := resolving("10.0.0.1", "11.0.0.1")
	network.peers = map[string]peer{"tcp 11.0.0.1:9093": answering("this is not TLS")}
	_, _, err := dialBroker(t, network.guard(), false)
	require.ErrorIs(t, err, egress.ErrHandshake)
	require.Equal(t, []string{"tcp 11.0.0.1:9093"}, network.dials())
}

func TestDialTunnelsToTheCheckedAddress(t *testing.T) {
	asked := make(chan string, 1)
	network := resolving("11.0.0.1")
	network.peers = map[string]peer{"tcp proxy.test:3128": func(context.Context) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go func() {
			head := make([]byte, 4096)
			n, _ := theirs.Read(head)
			asked <- string(head[:n])
			_, _ = io.WriteString(theirs, "HTTP/1.1 200 OK\r\n\r\n")
		}()
		return ours, nil
	}}
	config := egress.Config{Resolver: network, Dial: network.dial, AllowHTTP: true, Proxy: &url.URL{Scheme: "http", Host: "proxy.test:3128"}}
	_, _, err := dialBroker(t, egress.New(config), true)
	require.NoError(t, err)
	require.Contains(t, <-asked, "CONNECT 11.0.0.1:9093 ")

	network.peers = nil
	_, _, err = dialBroker(t, egress.New(config), true)
	require.ErrorIs(t, err, egress.ErrProxy)
}

func TestDialledConnectionsCountAgainstTheSocketLimit(t *testing.T) {
	network := resolving("11.0.0.1")
	network.peers = map[string]peer{"tcp 11.0.0.1:9093": mute}
	guard := egress.New(egress.Config{Resolver: network, Dial: network.dial, AllowHTTP: true, OpenFiles: 1})
	first, firstRequest, err := dialBroker(t, guard, true)
	require.NoError(t, err)
	for range 2*guard.MaxConnections() - 1 {
		_, _, err = dialBroker(t, guard, true)
		require.NoError(t, err)
	}
	_, _, err = dialBroker(t, guard, true)
	require.True(t, egress.IsExhaustion(err), "held connections are not evicted")

	firstRequest.End()
	_, request, err := dialBroker(t, guard, true)
	require.NoError(t, err)
	require.False(t, request.Hold(first), "the idle connection made room")
	require.NoError(t, request.Fault())
}
