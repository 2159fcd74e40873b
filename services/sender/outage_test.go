package sender

import (
	"context"
	"net"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

var refused = failWith(syscall.ECONNREFUSED)

func TestVotes(t *testing.T) {
	t.Parallel()
	type group struct {
		tenants, hosts int
		silent         bool
		ago            time.Duration
	}
	for name, c := range map[string]struct {
		groups []group
		outage bool
	}{
		"five fall silent":                 {[]group{{5, 5, true, time.Second}}, true},
		"four fall silent":                 {[]group{{4, 4, true, time.Second}}, false},
		"answers may still come":           {[]group{{50, 50, true, time.Millisecond}}, false},
		"many share four hosts":            {[]group{{50, 4, true, time.Second}}, false},
		"more answered, but before":        {[]group{{5, 5, true, time.Second}, {90, 90, false, 2 * time.Second}}, true},
		"as many have answered since":      {[]group{{9, 9, true, time.Second}, {9, 9, false, 0}}, false},
		"fewer have answered since":        {[]group{{9, 9, true, time.Second}, {8, 8, false, 0}}, true},
		"more hosts have answered since":   {[]group{{50, 5, true, time.Second}, {8, 8, false, 0}}, false},
		"an old silence does not hide one": {[]group{{1, 1, true, 50 * time.Second}, {90, 90, false, 30 * time.Second}, {5, 5, true, time.Second}}, true},
	} {
		v := votes{byTenant: map[string]*vote{}}
		for i, g := range c.groups {
			for n := range g.tenants {
				prefix := strconv.Itoa(i) + "-"
				v.cast(prefix+strconv.Itoa(n), vote{silent: g.silent, host: prefix + strconv.Itoa(n%g.hosts), at: noon.Add(-g.ago)})
			}
		}
		assert.Equal(t, c.outage, v.mostAreSilent(noon), name)
	}
}

func TestOurOwnOutageUsesNoAttemptHoweverLongItLasts(t *testing.T) {
	for name, c := range map[string]struct {
		fault   answer
		tenants int
		cause   redis.OutageCause
	}{
		"connections are refused": {refused, 12, redis.NoAnswers},
		"packets are dropped":     {never, 12, redis.NoAnswers},
		"the resolver is down":    {failWith(&net.DNSError{IsTimeout: true}), 1, redis.ResolverDown},
		"the proxy is down":       {failWith(egress.ErrProxy), 1, redis.ProxyDown},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				if c.cause == redis.ResolverDown {
					w.config.Outbound = webhook.NewClient(webhook.Config{Transport: w, CheckRoute: func(context.Context) error { return egress.ErrResolver }})
				}
				endpointIDs := w.tenants(c.tenants, c.tenants)
				queued, _ := w.startDelivering(endpointIDs...)
				w.answerAll(endpointIDs, c.fault)
				queued = append(queued, w.trickle(5*time.Second, 150*time.Second, endpointIDs...)...)
				assert.Equal(t, redis.Holds{Unreachable: c.tenants, Causes: []redis.OutageCause{c.cause}}, w.holds())
				unreachable, err := w.config.Redis.Unreachable(t.Context(), endpointIDs[0])
				require.NoError(t, err)
				assert.True(t, unreachable[endpointIDs[0]])
				assert.Zero(t, w.uncommitted(), "what waits is parked")

				w.answerAll(endpointIDs, promptly)
				time.Sleep(w.Profiles.Default().Timeout + settle)
				assertDeliveredAtFirstAttempt(t, w, len(queued))
				assert.Equal(t, redis.Holds{}, w.holds())
			})
		})
	}
}

func TestPartnersFailuresAreNotTakenForOurOutage(t *testing.T) {
	for name, scene := range map[string]func(*world) (down, up []string){
		"one tenant with many hosts": func(w *world) (down, up []string) {
			for i := range 20 {
				down = append(down, w.endpointOf("acme", "host-"+strconv.Itoa(i)+".test", promptly))
			}
			return down, nil
		},
		"many tenants on one host": func(w *world) (down, up []string) { return w.tenants(20, 1), nil },
		"fewer than half": func(w *world) (down, up []string) {
			all := w.tenants(20, 20)
			return all[:9], all[9:]
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				down, up := scene(w)
				all := append(up, down...)
				w.startDelivering(all...)
				w.answerAll(down, refused)
				for range 28 {
					w.trickle(5*time.Second, time.Second, all...)
					require.Empty(t, w.holds().Causes)
				}
				for _, id := range down {
					assert.True(t, w.health(id).Disabled())
				}
			})
		})
	}
}

func TestAnOutageUsesNoAttemptBesideQuietTenantsAndOneThatStillAnswers(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		all := w.tenants(30, 30)
		nearby, busy := all[0], all[1:9]
		w.startDelivering(all...)
		w.answerAll(all[1:], refused)
		for _, id := range busy {
			w.queue(newDeliveries(id, 1, 10)...)
			w.trickle(10*time.Millisecond, 60*time.Millisecond, nearby)
		}
		w.trickle(10*time.Second, 150*time.Second, all[:9]...)
		assert.Equal(t, redis.Holds{Unreachable: len(busy), Causes: []redis.OutageCause{redis.NoAnswers}}, w.holds())
		_, failedAttempts := w.delivered()
		assert.Zero(t, failedAttempts)
	})
}

func TestAnOutageOutlastsARestartThoughSomeGracePeriodsBeganBeforeIt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		all := w.tenants(8, 8)
		_, stop := w.startDelivering(all...)
		for i, id := range all {
			w.logDelivered("tenant-"+strconv.Itoa(i), id)
		}
		w.answerAll(all, refused)
		w.trickle(time.Second, 4*time.Second, all[:4]...)
		w.trickle(10*time.Second, 140*time.Second, all...)
		_, before := w.delivered()
		require.NotZero(t, w.health(all[0]).GraceSince)

		stop()
		w.start()
		time.Sleep(140 * time.Second)
		_, after := w.delivered()
		assert.Equal(t, before, after, "failed attempts")
		assert.Equal(t, redis.Holds{Unreachable: len(all), Causes: []redis.OutageCause{redis.NoAnswers}}, w.holds())
	})
}

func TestAProxyThatRefusesOneTenantIsNoOutage(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		all := w.tenants(2, 2)
		w.startDelivering(all...)
		for i, causes := range [][]redis.OutageCause{nil, {redis.ProxyDown}} {
			w.answer(all[i], failWith(egress.ErrProxyRefused))
			w.trickle(time.Second, settle, all...)
			assert.Equal(t, causes, w.holds().Causes)
		}
	})
}
