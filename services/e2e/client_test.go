package e2e_test

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestClient(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, "event_types: {order.paid: {description: Paid., example: {total: 1}}}"))
	runScenarios(t, s, theClientPublishesAndReadsTheLog, theClientManagesEndpoints, theClientRecovers, theClientMirrorsTheSchemas)
}

func connect(t *testing.T, s *rig.System) *client.Client {
	t.Helper()
	api, err := client.New(client.Config{URL: s.API, APIKey: rig.APIKey})
	require.NoError(t, err)
	return api
}

// must unwraps a call's value and error: must(call())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func collect[T any](t *testing.T, list iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for item, err := range list {
		require.NoError(t, err)
		all = append(all, item)
	}
	return all
}

func theClientPublishesAndReadsTheLog(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx := connect(t, s), t.Context()
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	e := client.Event{Tenant: tenant.Name, Type: "order.paid", Data: []byte("[ \n" + fragileData + "]")}
	once := client.PublishOptions{IdempotencyKey: "one"}
	id := must(api.Publish(ctx, e, once))(t)
	assert.Equal(t, id, must(api.Publish(ctx, e, once))(t))
	items := must(api.PublishBatch(ctx, append(slices.Repeat([]client.Event{e}, 260), client.Event{Data: e.Data}), client.PublishOptions{}))(t)
	assert.Equal(t, "tenant", items[260].Problem.Errors[0].Field)

	tenant.Await(261, "status=delivered")
	recent := client.DeliveryFilter{Statuses: []string{"delivered", "failed"}, Since: time.Now().Add(-time.Hour).In(time.FixedZone("", 3600))}
	list := api.Deliveries(ctx, tenant.Name, recent)
	assert.Len(t, collect(t, list), 261)
	assert.Len(t, collect(t, list), 261, "a list can be walked again")
	for _, eventID := range []string{id, items[0].ID} {
		listed := collect(t, api.Deliveries(ctx, tenant.Name, client.DeliveryFilter{EventID: eventID}))
		require.Len(t, listed, 1)
		d := must(api.Delivery(ctx, tenant.Name, listed[0].ID))(t)
		assert.Equal(t, string(e.Data), d.Payload)
		assert.Equal(t, http.StatusOK, d.Attempts[0].Response.Status)
		assert.Equal(t, d.ID, must(api.Replay(ctx, tenant.Name, d.ID))(t).ReplayOf)
	}
}

func theClientManagesEndpoints(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx, name := connect(t, s), t.Context(), tenant.Name
	settings := client.EndpointSettings{URL: new(rig.NewReceiver(t, http.StatusOK).URL), EventTypes: []string{"order.*"}, ExternalID: new("x")}
	created := must(api.CreateEndpoint(ctx, name, settings))(t)
	id, other := created.ID, tenant.CreateEndpoint(*settings.URL).ID
	assert.Len(t, collect(t, api.Endpoints(ctx, name, client.EndpointFilter{ExternalID: "x"})), 1)
	updated := must(api.UpdateEndpoint(ctx, name, id, client.EndpointSettings{EventTypes: []string{}}))(t)
	assert.Empty(t, updated.EventTypes)
	assert.Equal(t, "x", updated.ExternalID)

	assert.Equal(t, "paused", must(api.PauseEndpoint(ctx, name, id))(t).Status)
	assert.Equal(t, "enabled", must(api.ResumeEndpoint(ctx, name, id))(t).Status)
	assert.Equal(t, created.Secret, must(api.Secret(ctx, name, id))(t))
	assert.NotZero(t, must(api.RotateSecret(ctx, name, id, client.RotationOptions{}))(t).OverlapEndsAt)
	assert.Equal(t, client.Rotation{Secret: "our own secret"},
		must(api.RotateSecret(ctx, name, id, client.RotationOptions{Overlap: new(time.Duration(0)), Secret: "our own secret"}))(t))

	eventType := collect(t, api.EventTypes(ctx, name))[0]
	assert.JSONEq(t, eventType.Example, must(api.TestEndpoint(ctx, name, id, client.TestOptions{EventType: eventType.Name}))(t).Payload)
	link := must(api.CreatePortalLink(ctx, name, client.PortalLinkOptions{TTL: 48 * time.Hour, ReadOnly: true}))(t)
	assert.True(t, link.ReadOnly)
	assert.WithinDuration(t, time.Now().Add(48*time.Hour), link.ExpiresAt, time.Hour)
	require.NoError(t, api.RevokePortalLink(ctx, name, link.ID))

	require.NoError(t, api.DeleteEndpoint(ctx, name, id))
	_, err := api.Endpoint(ctx, name, id)
	problem, ok := errors.AsType[*client.Problem](err)
	require.True(t, ok, err)
	assert.Equal(t, http.StatusNotFound, problem.Status)
	assert.Equal(t, other, must(api.Endpoint(ctx, name, other))(t).ID)
	require.NoError(t, api.EraseTenant(ctx, name))
	assert.Empty(t, collect(t, api.Endpoints(ctx, name, client.EndpointFilter{})))
}

func theClientRecovers(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx, name := connect(t, s), t.Context(), tenant.Name
	id := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL).ID
	assert.Equal(t, "disabled", must(api.DisableEndpoint(ctx, name, id))(t).Status)
	tenant.Publish(eventIDs(200)...)
	tenant.Await(200, "status=skipped")
	assert.Equal(t, "enabled", must(api.EnableEndpoint(ctx, name, id))(t).Status)

	job := must(api.RecoverEndpoint(ctx, name, id, client.RecoveryOptions{Since: time.Now().Add(-time.Hour), Rate: 1}))(t)
	assert.EqualValues(t, 200, must(api.Recovery(ctx, name, job.ID))(t).Total)
	assert.Equal(t, "cancelled", must(api.CancelRecovery(ctx, name, job.ID))(t).Status)
}

func theClientMirrorsTheSchemas(t *testing.T, s *rig.System, _ *rig.Tenant) {
	type schema struct{ Properties map[string]struct{} }
	schemas := rig.Decode[struct {
		Components struct{ Schemas map[string]schema }
	}](t, s.Call(t, "GET /openapi.json", ""), http.StatusOK).Components.Schemas

	for name, mirror := range map[string]any{
		"Event": client.Event{}, "BatchItem": client.BatchItem{}, "Problem": client.Problem{}, "FieldProblem": client.FieldProblem{},
		"CreatedEndpoint": client.Endpoint{}, "Backlog": client.Backlog{}, "NewEndpoint": client.EndpointSettings{},
		"TestRequest": client.TestOptions{}, "RotationRequest": client.RotationOptions{}, "RotatedSecret": client.Rotation{},
		"WaitingKey": client.WaitingKey{}, "Missed": client.Missed{},
		"DeliveryDetail": client.Delivery{}, "Attempt": client.Attempt{}, "Request": client.Request{}, "Response": client.Response{},
		"RecoveryRequest": client.RecoveryOptions{}, "Recovery": client.Recovery{}, "EventType": client.EventType{},
		"PortalLinkRequest": client.PortalLinkOptions{}, "PortalLink": client.PortalLink{}, "PayloadRemoval": client.PayloadRemoval{},
		"PayloadVersion": client.PayloadVersion{}, "VersionChanges": client.VersionChanges{}, "TypeChange": client.TypeChange{},
		"ReceiveRequest": client.ReceiveOptions{}, "PulledItem": client.PulledItem{},
		"FieldChange": client.FieldChange{}, "PreviewRequest": client.PreviewOptions{}, "Preview": client.Preview{},
		"Batch": client.Batch{}, "BatchOptions": client.BatchSettings{}, "OAuth2": client.OAuth2{}, "OAuth2Options": client.OAuth2Settings{},
		"TLS": client.TLS{}, "TLSOptions": client.TLSSettings{}, "SQS": client.SQS{}, "SQSOptions": client.SQSSettings{},
		"DeadLetter": client.DeadLetter{}, "DeadLetterGroup": client.DeadLetterGroup{}, "DeadLetterGroups": client.DeadLetterGroups{},
		"DeadLetterDiagnosis": client.DeadLetterDiagnosis{}, "Repair": client.Repair{}, "RepairRequest": client.RepairOptions{},
		"Kafka": client.Kafka{}, "KafkaOptions": client.KafkaSettings{}, "AttemptBatch": client.AttemptBatch{},
		"FoundEvent": client.FoundEvent{}, "EventPublication": client.EventPublication{}, "EventStory": client.EventStory{},
		"EndpointOutcome": client.EndpointOutcome{}, "NotSent": client.NotSent{}, "SimilarTenant": client.SimilarTenant{},
		"Diagnosis": client.Diagnosis{}, "Finding": client.Finding{}, "EndpointProblem": client.EndpointProblem{},
	} {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(mirror)) {
			if field.Anonymous || name == "Event" && field.Name == "Tenants" {
				continue // It is sent as a list in tenant.
			}
			tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			// The client encodes some requests by hand.
			fields = append(fields, cmp.Or(strings.Trim(tag, "-"), strings.ToLower(field.Name)))
		}
		assert.ElementsMatch(t, slices.Collect(maps.Keys(schemas[name].Properties)), fields, name)
	}
}
