package e2e_test

import (
	"crypto/sha256"
	"iter"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

func TestATenantNamedHookferry(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t), noRouteTakesTheReservedTenant, earlierKeysAndLinksOpenNothing, aPartnersKeyOpensNoNoticeRoute, listsOfTenantsLeaveOutNotices)
}

func noRouteTakesTheReservedTenant(t *testing.T, s *rig.System, _ *rig.Tenant) {
	e := s.Notices(t).CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"external_id": "ops"`)
	bodies := map[string]string{
		"GET /v1/endpoints?tenant=hookferry":    "",
		"GET /v1/events?id=a&tenant=hookferry":  "",
		"GET /v1/audit?tenant=hookferry":        "",
		"GET /v1/dead-letters?tenant=hookferry": "",
		"POST /v1/keys":                         `{"name": "partner", "scopes": ["admin"], "tenant": "hookferry"}`,
		"POST /v1/repairs":                      `{"kind": "cancel", "tenant": "hookferry", ` + rig.SinceStart + `}`,

		"POST /v1/tenants/{tenant}/endpoints":              `{"url": "` + unused + `"}`,
		"POST /v1/tenants/{tenant}/endpoints/{id}/recover": `{` + rig.SinceStart + `}`,
	}
	for _, route := range allRoutes(t, s) {
		if strings.Contains(route, "{tenant}") && bodies[route] == "" {
			bodies[route] = "{}"
		}
	}
	fill := strings.NewReplacer("{tenant}", "hookferry", "{id}", e.ID, "/payloads", "/payloads?id=a")
	for route, body := range bodies {
		response := s.Call(t, fill.Replace(route), body)
		assert.Equal(t, http.StatusUnprocessableEntity, response.Status, route)
		assert.Contains(t, response.Body, "/v1/notices/endpoints", route)
	}

	imported := s.Call(t, "POST /v1/endpoints/import", `{"items": [{"tenant": "hookferry", "external_id": "ops", "url": "`+unused+`"}]}`)
	assert.Regexp(t, `"refused".*/v1/notices/endpoints`, imported.Body)
	assert.Equal(t, e.URL, s.Notices(t).Endpoint(e.ID).URL)
}

func earlierKeysAndLinksOpenNothing(t *testing.T, s *rig.System, _ *rig.Tenant) {
	// The API refuses to make these, so they are stored as an earlier release did.
	const token = "MADEBEFORETHEUPGRADE234567"
	hash, database, keyID := sha256.Sum256([]byte(token)), s.Store(t), ids.Key.New(time.Now())
	require.NoError(t, database.Keys.Create(t.Context(), hash[:], controldb.APIKey{ID: keyID, Name: "old", Scopes: []string{"admin"}, Tenant: "hookferry"}))
	link := controldb.PortalLink{ID: ids.Link.New(time.Now()), Tenant: "hookferry", ExpiresAt: time.Now().Add(time.Hour)}
	require.NoError(t, database.Links.Create(t.Context(), hash[:], link))

	for _, route := range []string{"GET /v1/notices/endpoints", "GET /v1/tenants/hookferry/endpoints"} {
		assert.Contains(t, rig.ProblemDetail(t, s.CallWithKey(t, token, route, ""), http.StatusForbidden), "reserved tenant", route)
	}
	session := rig.NewVisitor(t, s.API+"/portal/hookferry").With(&http.Cookie{Name: "hookferry_portal", Value: token})
	assert.Equal(t, http.StatusUnauthorized, session.Do("GET /", "").Status)
	assert.Equal(t, http.StatusNoContent, s.Call(t, "DELETE /v1/keys/"+keyID, "").Status)
}

func aPartnersKeyOpensNoNoticeRoute(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	key, refused := newKey(t, s, `"scopes": ["admin"], "tenant": "`+tenant.Name+`"`), []string{}
	for _, route := range allRoutes(t, s) {
		if strings.Contains(route, " /v1/notices/") {
			rig.ProblemDetail(t, key.call(t, s, route+"?tenant="+tenant.Name, ""), http.StatusForbidden)
			refused = append(refused, route)
		}
	}
	assert.Contains(t, refused, "POST /v1/notices/endpoints/{id}/retry")
}

func listsOfTenantsLeaveOutNotices(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	subscribed, partners := s.Notices(t).CreateEndpoint(unused), tenant.CreateEndpoint(unused)
	assert.NotContains(t, s.Call(t, "GET /v1/tenants", "").Body, "hookferry")
	endpoints := func(flags ...string) string {
		return rig.Command(t, nil, append([]string{"endpoints", "--url=" + s.API, "--api-key=" + rig.APIKey}, flags...)...).Stdout
	}
	all, notices := endpoints(), endpoints("--notices")
	assert.Contains(t, all, partners.ID)
	assert.NotContains(t, all, subscribed.ID)
	assert.Contains(t, notices, subscribed.ID)
	assert.NotContains(t, notices, partners.ID)

	rig.ProblemDetail(t, s.Notices(t).Call("GET /endpoints/"+partners.ID, ""), http.StatusNotFound)
	rig.ProblemDetail(t, tenant.Call("GET /endpoints/"+subscribed.ID, ""), http.StatusNotFound)
}

func TestTheClientManagesNotices(t *testing.T) {
	t.Parallel()
	s, ctx, receiver := start(t), t.Context(), rig.NewReceiver(t, http.StatusOK)
	api, tenant := connect(t, s), s.NewTenant(t)
	notices := api.Notices()
	e := must(notices.CreateEndpoint(ctx, client.EndpointSettings{URL: &receiver.URL}))(t)
	assert.Equal(t, e.ID, only(t, notices.Endpoints(ctx, client.EndpointFilter{})).ID)
	assert.Equal(t, "ops", must(notices.UpdateEndpoint(ctx, e.ID, client.EndpointSettings{Description: new("ops")}))(t).Description)
	rotated := must(notices.RotateSecret(ctx, e.ID, client.RotationOptions{}))(t)
	assert.Equal(t, rotated.Secret, must(notices.Secret(ctx, e.ID))(t))
	assert.Equal(t, "paused", must(notices.PauseEndpoint(ctx, e.ID))(t).Status)
	assert.Equal(t, "enabled", must(notices.ResumeEndpoint(ctx, e.ID))(t).Status)
	assert.Equal(t, "disabled", must(notices.DisableEndpoint(ctx, e.ID))(t).Status)

	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusBadRequest).URL)
	tenant.Publish("refused")
	s.Notices(t).Await(1, "status=skipped")
	skipped := only(t, notices.Deliveries(ctx, client.DeliveryFilter{}))
	assert.Contains(t, must(notices.Delivery(ctx, skipped.ID))(t).Payload, tenant.Name)

	assert.Equal(t, "enabled", must(notices.EnableEndpoint(ctx, e.ID))(t).Status)
	job := must(notices.RecoverEndpoint(ctx, e.ID, client.RecoveryOptions{Since: e.CreatedAt.Add(-time.Hour)}))(t)
	assert.Equal(t, "refused", noticeIn(t, receiver.Await(1)[0]).Data.EventID)
	assert.EqualValues(t, 1, must(notices.Recovery(ctx, job.ID))(t).Total)
	assert.NotEqual(t, "running", must(notices.CancelRecovery(ctx, job.ID))(t).Status)
	assert.Equal(t, skipped.ID, must(notices.Replay(ctx, skipped.ID))(t).ReplayOf)
	assert.Equal(t, "delivered", must(notices.TestEndpoint(ctx, e.ID, client.TestOptions{}))(t).Status)

	s.Notices(t).Await(3, "status=delivered")
	receiver.RespondWith(http.StatusServiceUnavailable)
	must(notices.UpdateEndpoint(ctx, e.ID, client.EndpointSettings{Profile: new("nexor")}))(t)
	waiting := must(notices.Replay(ctx, skipped.ID))(t)
	rig.Until(t, "a retry to be brought forward", func() (int, bool) {
		count := must(notices.RetryEndpoint(ctx, e.ID))(t)
		return count, count == 1
	})
	rig.Until(t, "the second attempt", func() (int, bool) {
		attempts := must(notices.Delivery(ctx, waiting.ID))(t).AttemptCount
		return attempts, attempts >= 2
	})

	_, err := api.Endpoint(ctx, "hookferry", e.ID)
	require.ErrorContains(t, err, "reserved")
	require.NoError(t, notices.DeleteEndpoint(ctx, e.ID))
	_, err = notices.Endpoint(ctx, e.ID)
	require.ErrorContains(t, err, "no such endpoint")
}

func only[T any](t *testing.T, list iter.Seq2[T, error]) T {
	t.Helper()
	var items []T
	for item, err := range list {
		require.NoError(t, err)
		items = append(items, item)
	}
	require.Len(t, items, 1)
	return items[0]
}
