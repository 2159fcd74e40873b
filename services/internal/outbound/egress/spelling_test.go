package egress_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

func TestNoSpellingOfAPrivateAddressIsDialled(t *testing.T) {
	for _, host := range []string{
		"167838211", "0xa010203", "0XA.1.2.3", "012.1.2.3", "10.1.515", "10.1", "0", "10.1.2.3.", "010.001.002.003",
		"１０.１.２.３", "10。1。2。3", "⑩.1.2.3", "%31%30.1.2.3", "10.1.2.3\u00ad", "[10.1.2.3]", "shop.test@10.1.2.3", "10.1.2.3#@shop.test",
		"ｌｏｃａｌｈｏｓｔ", "LocalHost.", "shop.localhost",
		"[::10.1.2.3]", "[::FFFF:10.1.2.3]", "[0:0:0:0:0:ffff:a01:203]", "[::ffff:0:10.1.2.3]", "[::ffff:10.1.2.3%25eth0]",
		"[64:ff9b:1::a01:203]", "[2001::f5fe:fdfc]", "[fec0::1]", "[ff02::1]", "[100::1]",
		"192.0.0.8", "198.18.0.1", "240.0.0.1", "255.255.255.255",
	} {
		// A spelling that passed for a name would resolve to a public address, and be dialled.
		network := resolving("11.0.0.1")
		if url, err := credentials.ParseURL("http://" + host + "/"); err == nil {
			require.ErrorIs(t, network.guard().CheckHost(url.Hostname()), egress.ErrRefused, host)
			require.ErrorIs(t, get(t.Context(), network.guard(), url.String()), egress.ErrRefused, host)
		}
		require.Empty(t, network.dials(), host)
	}
}
