package egress_test

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

func TestPrivateAddressesAreNeverDialled(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "169.254.7.7", "224.0.0.1",
		"::1", "::", "fd00::1", "fe80::1%eth0", "2001:db8::1%eth0",
		"::ffff:10.1.2.3", "::ffff:7f00:1", "64:ff9b::a01:203", "2002:a01:203::1",
	} {
		t.Run(address, func(t *testing.T) {
			network := resolving(address)
			guard := network.guard()
			literal := strings.Replace(net.JoinHostPort(address, "8080"), "%", "%25", 1)
			for _, url := range []string{"http://" + literal, "https://" + literal, "http://shop.test", "https://shop.test"} {
				require.ErrorIs(t, get(t.Context(), guard, url), egress.ErrRefused, url)
			}
			require.ErrorIs(t, guard.CheckHost(address), egress.ErrRefused)
			require.Empty(t, network.dials())
		})
	}
}

func TestOnlyAllowedAddressesAreTried(t *testing.T) {
	network := resolving("10.1.2.3", "::ffff:11.0.0.1", "fd00::1", "2a00::1")
	network.peers = map[string]peer{"tcp [2a00::1]:8443": webServer}

	require.NoError(t, get(t.Context(), network.guard(), "http://shop.test:8443"))
	require.Equal(t, []string{"tcp 11.0.0.1:8443", "tcp [2a00::1]:8443"}, network.dials())
}

func TestNameThatTurnsPrivateIsRefused(t *testing.T) {
	network := resolving("11.0.0.1")
	network.peers = map[string]peer{"tcp 11.0.0.1:80": webServer}
	guard := network.guard()
	require.NoError(t, guard.CheckHost("shop.test"))
	require.NoError(t, get(t.Context(), guard, "http://shop.test"))

	network.resolveTo("10.1.2.3")
	require.EqualError(t, get(t.Context(), guard, "http://shop.test"), "shop.test: private or reserved address")
	require.Equal(t, []string{"tcp 11.0.0.1:80"}, network.dials())
}

func TestAllowNetworks(t *testing.T) {
	network := resolving("10.2.0.1", "::ffff:10.1.0.1", "fd00::1", "fe80::1%eth0")
	require.Error(t, get(t.Context(), network.guard("10.1.0.0/16", "fe80::/10"), "http://shop.test"))
	require.Equal(t, []string{"tcp 10.1.0.1:80", "tcp [fe80::1%eth0]:80"}, network.dials())
}

func TestAllowingAllOfIPv6DoesNotOpenMappedIPv4(t *testing.T) {
	require.ErrorIs(t, resolving().guard("::/0").CheckHost("::ffff:10.1.2.3"), egress.ErrRefused)
}

func TestCheckHost(t *testing.T) {
	network := resolving("10.1.2.3")
	for _, host := range []string{"localhost", "LOCALHOST.", "shop.localhost", "127.0.0.1"} {
		require.EqualError(t, network.guard().CheckHost(host),
			host+" is a private or reserved address: use a public one, or have the operator allow it with --allow-networks")
		require.NoError(t, network.guard("127.0.0.0/8").CheckHost(host))
	}
	for _, host := range []string{"shop.test", "localhost.test", "notlocalhost", "11.0.0.1", "2a00::1"} {
		require.NoError(t, network.guard().CheckHost(host))
	}
	require.Empty(t, network.dials())
}

func TestProxyInTheEnvironmentIsIgnored(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://11.0.0.9:3128")
	network := resolving("10.1.2.3")
	require.ErrorIs(t, get(t.Context(), network.guard(), "http://shop.test"), egress.ErrRefused)
	require.Empty(t, network.dials())
}
