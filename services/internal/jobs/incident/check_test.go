package incident

import (
	"bytes"
	"io"
	"log/slog"
	"mime/quotedprintable"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

const contact = "ops@example.com"

// fixture is a watcher and one endpoint, whose checks a test runs one at a time.
type fixture struct {
	*watcher
	t        *testing.T
	store    *store.Store
	server   *miniredis.Miniredis
	endpoint *endpoint.Endpoint
	inbox    inbox
}

// inbox is an SMTP session that passes on each mail.
type inbox chan string

func (inbox) Reset()                               {}
func (inbox) Logout() error                        { return nil }
func (inbox) Mail(string, *smtp.MailOptions) error { return nil }
func (inbox) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (i inbox) Data(data io.Reader) error {
	raw, err := io.ReadAll(data)
	if err != nil {
		return err
	}
	_, body, _ := bytes.Cut(raw, []byte("\r\n\r\n"))
	text, err := io.ReadAll(quotedprintable.NewReader(bytes.NewReader(body)))
	i <- string(text)
	return err
}

func newFixture(t *testing.T, s *store.Store) *fixture {
	t.Helper()
	f := &fixture{t: t, store: s, server: miniredis.RunT(t), inbox: make(inbox, 10)}
	file, err := config.Load("")
	require.NoError(t, err)
	redisStore, err := redis.Open("redis://"+f.server.Addr(), "test")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, redisStore.Close()) })
	keys, err := vault.New("an encryption key of at least 32 characters")
	require.NoError(t, err)
	log := slog.New(slog.DiscardHandler)
	f.watcher = newWatcher(Config{
		Redis: redisStore, Incidents: s.Incidents, Endpoints: s.Endpoints, Vault: keys, Profiles: file.Profiles, MaxEndpoints: 10, Log: log,
		Deliveries: control.New(control.Config{Store: s}).Deliveries, Mail: f.startMailServer(), MailAllowances: s.Mails,
	})
	f.endpoint = &endpoint.Endpoint{ID: ids.Endpoint.New(time.Now()), Tenant: "acme", Profile: "localoy", ContactEmail: contact}
	f.endpoint.Credentials, err = keys.Seal(f.endpoint.ID, credentials.Credentials{URL: "https://shop.test"})
	require.NoError(t, err)
	require.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, f.endpoint))
	return f
}

func (f *fixture) startMailServer() *mail.Sender {
	listener, err := new(net.ListenConfig).Listen(f.t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(f.t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return f.inbox, nil }))
	go func() { _ = server.Serve(listener) }()
	f.t.Cleanup(func() { listener.Close() })
	sender, err := mail.Open("smtp://"+listener.Addr().String(), "webhooks@example.com")
	require.NoError(f.t, err)
	return sender
}

// fail counts enough failures for a warning, the first of them an hour ago.
func (f *fixture) fail() {
	for range 6 {
		failure := redis.Failure{Attempt: redis.Attempt{DeliveryID: ids.Delivery.New(time.Now()), Number: 1}, At: time.Now().Add(-time.Hour)}
		_, err := f.Redis.Apply(f.t.Context(), redis.Failed(f.endpoint.ID, 0, failure))
		require.NoError(f.t, err)
	}
}

// check runs one check, on a state that edits may change first.
func (f *fixture) check(edits ...func(*controldb.IncidentState)) *check {
	ctx, lease := f.t.Context(), controldb.Lease{Worker: "worker", Until: time.Now().Add(time.Hour)}
	require.NoError(f.t, f.Incidents.Wake(ctx, []string{f.endpoint.ID}))
	incident, err := f.Incidents.Acquire(ctx, f.endpoint.ID, time.Now(), lease)
	require.NoError(f.t, err)
	for _, edit := range edits {
		edit(&incident.IncidentState)
	}
	c := &check{watcher: f.watcher, Incident: incident, worker: lease.Worker}
	require.NoError(f.t, c.run(ctx))
	return c
}

func (f *fixture) logSuccess(created, attempted time.Time, test bool) {
	state := storetest.Attempted(storetest.NewState(created, delivery.Pending), 1, delivery.Delivered)
	state.EndpointId, state.Test, state.Attempt.StartedAt = f.endpoint.ID, test, timestamppb.New(attempted)
	storetest.Project(f.t, f.store.Log, storetest.NewEvent(f.endpoint.Tenant, created).First(state))
}

// useAllowance counts mails as if they had been sent at a time.
func (f *fixture) useAllowance(count int, shareOf func(mail string) string, at time.Time) {
	for i := range count {
		_, err := f.MailAllowances.Take(f.t.Context(), contact, shareOf(strconv.Itoa(i)), strconv.Itoa(i), at)
		require.NoError(f.t, err)
	}
}

func TestOnlyASuccessIsARecovery(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		f, longAgo := newFixture(t, s), time.Now().Add(-2*time.Hour)
		f.logSuccess(longAgo, longAgo, false)
		f.fail()
		require.Equal(t, controldb.Failing, f.check().Stage)

		f.server.FlushAll()
		f.logSuccess(time.Now(), time.Now(), true)
		assert.Equal(t, controldb.Failing, f.check().Stage, "Redis lost the count, and only a test has succeeded")
		f.logSuccess(longAgo, time.Now(), false)
		assert.Equal(t, controldb.Healthy, f.check().Stage)
	})
}

func TestTheRetryOfAnOldDeliveryIsARecovery(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		f, longAgo := newFixture(t, s), time.Now().Add(-2*time.Hour)
		f.logSuccess(longAgo, longAgo, false)
		announcedEarlier := func(state *controldb.IncidentState) {
			state.Stage, state.ChangedAt = controldb.Failing, time.Now().Add(-10*time.Minute)
		}
		require.Equal(t, controldb.Failing, f.check(announcedEarlier).Stage)
		f.logSuccess(longAgo.Add(-time.Hour), time.Now(), false)
		assert.Equal(t, controldb.Healthy, f.check().Stage)
	})
}

func TestASuccessBetweenTwoRunsOfFailuresIsNoRecovery(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		f, between := newFixture(t, s), time.Now().Add(-2*time.Hour)
		f.logSuccess(between, between, false)
		f.fail()
		f.check(func(state *controldb.IncidentState) {
			state.Stage, state.FailingAt = controldb.Failing, between.Add(-time.Hour)
		})
		f.server.FlushAll()
		assert.Equal(t, controldb.Failing, f.check().Stage)
	})
}

func TestWarningsLeaveRoomToSayThatAnEndpointIsDisabled(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		f := newFixture(t, s)
		f.useAllowance(notice.MailsPerMailbox, func(string) string { return share(f.endpoint.Tenant, controldb.Failing) }, time.Now())
		_, err := s.Endpoints.Update(t.Context(), f.endpoint.Tenant, f.endpoint.ID, func(e *endpoint.Endpoint) error {
			e.DisabledState.DisabledReason, e.DisabledState.DisabledAt = endpoint.TooManyFailures, time.Now()
			return nil
		})
		require.NoError(t, err)
		assert.False(t, f.check().MailPending)
		require.Len(t, f.inbox, 1)
		assert.Contains(t, <-f.inbox, "we have disabled it")
	})
}

func TestAMailThatOtherTenantsHoldUpIsSentLater(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		f, stranger := newFixture(t, s), func(mail string) string { return "tenant-" + mail }
		f.useAllowance(notice.MailsPerMailbox, stranger, time.Now())
		f.fail()
		require.True(t, f.check().MailPending)
		require.True(t, f.check(func(state *controldb.IncidentState) { state.ChangedAt = state.ChangedAt.Add(-2 * mailMaxAge) }).MailPending)
		require.Empty(t, f.inbox)

		// The first of the others' mails is a day old.
		f.useAllowance(1, stranger, time.Now().Add(-notice.MailWindow))
		assert.False(t, f.check().MailPending)
		require.Len(t, f.inbox, 1)
		assert.Regexp(t, `(?s)last 6 requests.*more are held back for up to a day, whichever account`, <-f.inbox)
	})
}

func TestAMailBeyondItsTenantsShareExpires(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		f := newFixture(t, s)
		f.useAllowance(notice.MailsPerShare, func(string) string { return share(f.endpoint.Tenant, controldb.Failing) }, time.Now())
		f.fail()
		require.True(t, f.check().MailPending)
		assert.False(t, f.check(func(state *controldb.IncidentState) {
			state.ChangedAt, state.MailDueAt = state.ChangedAt.Add(-2*mailMaxAge), state.MailDueAt.Add(-2*mailMaxAge)
		}).MailPending)
		assert.Empty(t, f.inbox)
	})
}
