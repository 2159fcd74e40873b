package diagnosis_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// scene is a healthy installation, for a test to spoil.
type scene struct {
	status.Status
	Endpoints
	fanout, sender, retrier *status.ConsumerGroup
}

func newScene() *scene {
	s := &scene{Status: status.Status{
		Backends: []status.Backend{{Name: "kafka", Up: true}, {Name: "redis", Up: true}},
		Kafka:    &status.KafkaStatus{}, Held: &status.HeldStatus{}, Database: &status.StoredStatus{DeadLetters: 40},
	}}
	for _, service := range []string{"fanout", "sender", "retrier", "projector"} {
		s.Kafka.Groups = append(s.Kafka.Groups, status.ConsumerGroup{Service: service, Partitions: 4, Members: make([]status.GroupMember, 1)})
	}
	s.fanout, s.sender, s.retrier = &s.Kafka.Groups[0], &s.Kafka.Groups[1], &s.Kafka.Groups[2]
	return s
}

func (s *scene) disable(count, tenants int, apart time.Duration) {
	for i := range count {
		s.Problems = append(s.Problems, Problem{
			Tenant: fmt.Sprint("t", i%tenants), Kind: Disabled, Reason: "too_many_failures", Fault: Partner, NeedsAttention: true, Since: ago(time.Duration(i) * apart),
		})
	}
}

func TestTheVerdictNamesTheWorstFindingAndWhoseItIs(t *testing.T) {
	const ours, partners, producers = ", and that is ours to fix.", ": Hookferry is working, and the cause is on the partners' side.",
		": Hookferry is working, and the cause is most likely on the producers' side."
	registry := []status.WaitingSource{{Source: "shop", Reason: "registry", Cause: "401"}}
	for _, c := range []struct {
		spoil    func(*scene)
		severity Severity
		verdict  string
		codes    []Code
	}{
		{func(*scene) {}, OK, "Nothing is wrong.", nil},
		{func(s *scene) { s.sender.Lag, s.sender.LagSeconds = 1, 30 }, OK, "Nothing is wrong.", nil},
		{func(s *scene) { s.retrier.Members, s.retrier.Partitions = nil, 0 }, OK, "Nothing is wrong.", nil},
		{func(s *scene) { s.Kafka.OverflowEvents, s.Kafka.OverflowSeconds = 9, 2 }, OK, "Nothing is wrong.", nil},
		{func(s *scene) { s.Problems = []Problem{{Kind: Disabled, Fault: Nobody}} }, OK, "Nothing needs attention.", nil},
		{func(s *scene) { s.Incomplete = true }, Warning, "The pipeline is working, but not all endpoints could be checked.", nil},

		{func(s *scene) { s.Backends[0].Up, s.Kafka, s.Held, s.Database = false, nil, nil, nil }, Critical, "Kafka is down" + ours, []Code{BackendDown}},
		{func(s *scene) { s.sender.Members, s.sender.Lag, s.sender.LagSeconds = nil, 9, 900 }, Critical, "The sender is not running" + ours, []Code{NoMembers}},
		{func(s *scene) { s.fanout.Lag, s.fanout.LagSeconds = 9, 190 }, Warning, "Fan-out is 3 minutes behind" + ours, []Code{Lag}},
		{func(s *scene) { s.sender.BehindRetention = 1200 }, Critical, "The sender has lost up to 1,200 records to Kafka's retention" + ours, []Code{RecordsLost}},
		{
			func(s *scene) {
				s.Held.NetworkOutage, s.Held.OutageCauses = 50, []redis.OutageCause{redis.ResolverDown}
			},
			Critical, "Our DNS resolver does not answer" + ours, []Code{NetworkOutage},
		},
		{func(s *scene) { s.Held.NetworkOutage = 1 }, Warning, "Our network keeps us from 1 endpoint" + ours, []Code{NetworkOutage}},
		{func(s *scene) { s.Held.InternalError = 2 }, Critical, "The senders cannot make requests to 2 endpoints" + ours, []Code{InternalError}},
		{
			func(s *scene) { s.Database.WaitingSources, s.fanout.Lag, s.fanout.LagSeconds = registry, 1, 900 },
			Critical, "The source shop waits for the schema registry" + ours, []Code{SourceWaiting},
		},
		{
			func(s *scene) { s.disable(1, 1, 0); s.Database.DeadLettersLastHour, s.Held.ShortOfSlots = 1, 3 },
			Warning, "The senders are short of slots" + ours, []Code{ShortOfSlots, DeadLetters, EndpointProblems},
		},
		{
			func(s *scene) { s.Notices = []Problem{{Kind: Failing, NeedsAttention: true}} },
			Warning, "1 of our endpoints for notices has a problem" + ours, []Code{NoticesFail},
		},

		{func(s *scene) { s.Kafka.OverflowEvents, s.Kafka.OverflowSeconds = 9, 90 }, Warning, "9 events wait in overflow" + producers, []Code{Overflow}},
		{func(s *scene) { s.Database.DeadLettersLastHour = 1 }, Warning, "1 record became a dead letter in the last hour" + producers, []Code{DeadLetters}},
		{func(s *scene) { s.disable(12, 5, time.Hour) }, Warning, "12 endpoints were disabled in the last day" + partners, []Code{EndpointProblems}},
		{func(s *scene) { s.disable(12, 1, time.Second) }, Warning, "12 endpoints were disabled within 15 minutes" + partners, []Code{ManyDisabled}},
		{
			func(s *scene) { s.disable(12, 5, time.Second) },
			Critical, "12 endpoints were disabled within 15 minutes, and someone should find out why.", []Code{ManyDisabled},
		},
	} {
		s := newScene()
		c.spoil(s)
		d := Diagnose(s.Status, s.Endpoints)
		assert.Equal(t, c.verdict, d.Verdict)
		assert.Equal(t, c.severity, d.Severity, c.verdict)
		var codes []Code
		for _, f := range d.Findings {
			codes = append(codes, f.Code)
			assert.NotEmpty(t, f.Detail, f.Title)
			assert.NotEmpty(t, f.Remedy, f.Title)
		}
		assert.Equal(t, c.codes, codes, c.verdict)
	}
}

func TestTheRepairForManyDisabledEndpointsReachesBackToTheFirst(t *testing.T) {
	s := newScene()
	s.disable(11, 1, 1001*time.Millisecond)
	s.Problems = append(s.Problems, Problem{Tenant: "earlier", Kind: Disabled, Fault: Partner, NeedsAttention: true, Since: ago(time.Hour)})
	findings := Diagnose(s.Status, s.Endpoints).Findings
	require.Len(t, findings, 2)
	assert.Equal(t, "1 other endpoint was disabled in the last day", findings[1].Title)
	assert.Equal(t, "hookferry repair enable --since 2026-03-01T11:59:49Z --tenant t0", findings[0].Command)
}

func TestPartnersAreNotBlamedForBeingDisabledAllAtOnce(t *testing.T) {
	for tenants, unclear := range map[int]int{1: 0, 2: 16} {
		s := newScene()
		s.disable(16, tenants, time.Second)
		s.Problems = append(s.Problems, Problem{Tenant: "earlier", Kind: Disabled, Fault: Partner, NeedsAttention: true, Since: ago(time.Hour)})
		DoubtBurst(s.Problems)
		assert.Len(t, Filter{Fault: Unclear}.Select(s.Problems), unclear)
	}
}
