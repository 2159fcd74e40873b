// Package queuetest has what the tests of queue destinations share.
package queuetest

import (
	"crypto/rand"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

// Secret is what Verify expects an endpoint to sign with.
const Secret = "whsec_dGhlIHNlY3JldCBvZiB0aGlzIHRlc3Qh"

// Loopback returns the settings of a guard that allows this machine.
func Loopback() egress.Config {
	return egress.Config{AllowNetworks: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}
}

// Request returns the first attempt of a new delivery, under a copy of the standard profile that retries no status.
func Request(key, data string) outbound.Request {
	rules := *profile.Builtin().Resolve("standard")
	rules.Timeout, rules.RetryOn = time.Minute, profile.StatusSet{}
	return outbound.Request{Profile: &rules, Delivery: &hookferryv1.Delivery{
		Id: "dlv_" + rand.Text(), EndpointId: "ep_shop", Attempt: 1,
		Event: &hookferryv1.Event{
			Id: "evt_" + rand.Text(), Tenant: "shop", Type: "order.paid", OrderingKey: key, Data: []byte(data), OccurredAt: timestamppb.Now(),
		},
	}}
}

// Send requires that the attempt does not fail on our side.
func Send(tb testing.TB, to outbound.Destination, r outbound.Request) delivery.Result {
	tb.Helper()
	result, err := to.Send(tb.Context(), r)
	require.NoError(tb, err)
	return result
}

// Deliver requires that the attempt delivers.
func Deliver(tb testing.TB, to outbound.Destination, r outbound.Request) *hookferryv1.Attempt {
	tb.Helper()
	result := Send(tb, to, r)
	require.Equal(tb, profile.Delivered, result.Verdict, "%s %s", result.Attempt.GetError(), result.Attempt.GetResponse())
	return result.Attempt
}

// Verify checks a message's standard signature as a partner would.
func Verify(tb testing.TB, attributes map[string]string, body []byte) {
	tb.Helper()
	header := http.Header{}
	for name, value := range attributes {
		header.Set(name, value)
	}
	require.NoError(tb, signature.VerifyStandard(header, body, Secret, signature.WithTolerance(time.Hour)))
}
