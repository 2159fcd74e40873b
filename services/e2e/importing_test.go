package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestImporting(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t, "--max-endpoints=300"),
		importedEndpointsAreDeliveredTo, aRerunUndoesNothing, badRowsAreReportedByLine, aDryRunMatchesTheRealOne,
		aBadBatchIsRefusedWhole, externalIDsAreUnique)
}

func runImport(t *testing.T, s *rig.System, content string, flags ...string) rig.CommandResult {
	t.Helper()
	return rig.Command(t, nil, append([]string{"import", rig.File(t, content), "--url=" + s.API, "--api-key=" + rig.APIKey}, flags...)...)
}

func byExternalID(t *testing.T, tenant *rig.Tenant, id string) []rig.Endpoint {
	t.Helper()
	return rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints?external_id="+id, ""), http.StatusOK).Items
}

func importedEndpointsAreDeliveredTo(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	outcome := runImport(t, s, fmt.Sprintf("tenant,external_id,url,secret,status\n%[1]s,on,%[2]s,their old secret,\n%[1]s,off,%[2]s,,Disabled\n", tenant.Name, receiver.URL))
	require.Zero(t, outcome.Status, outcome.Stderr)
	assert.Contains(t, outcome.Stdout, "2 created, 0 updated, 0 unchanged, 0 refused")
	assert.Contains(t, outcome.Stdout, "1 new endpoint has no secret in the file")

	got := nextArrival(tenant, receiver)
	require.NoError(t, signature.VerifyTimestamped(got.Header, "X-Localoy-Signature", []byte(got.Body), "their old secret"))
	assert.Equal(t, byExternalID(t, tenant, "off")[0].ID, tenant.AwaitOne("status=skipped").EndpointID)
}

func aRerunUndoesNothing(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	url := rig.NewReceiver(t, http.StatusOK).URL
	file := fmt.Sprintf(`{"tenant": %q, "external_id": 7, "url": %q, "secret": "their old secret", "description": "Orders", "status": "enabled"}`, tenant.Name, url)
	require.Contains(t, runImport(t, s, file).Stdout, "1 created")
	id := byExternalID(t, tenant, "7")[0].ID
	tenant.Switch(id, "disable")
	tenant.Patch(id, `{"url": "`+url+`/corrected"}`)
	rotated := rotate(t, tenant, id, "").Secret
	state := func() string {
		return tenant.Call("GET /endpoints", "").Body + s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body
	}

	before := state()
	assert.Contains(t, runImport(t, s, file).Stdout, "0 created, 0 updated, 1 unchanged")
	assert.Equal(t, before, state())

	assert.Contains(t, runImport(t, s, strings.Replace(file, "Orders", "Sales", 1)).Stdout, "1 updated")
	e := tenant.Endpoint(id)
	assert.Equal(t, []string{"Sales", url + "/corrected", "disabled"}, []string{e.Description, e.URL, e.Status})
	assert.Contains(t, tenant.Call("GET /endpoints/"+id+"/secret", "").Body, rotated)
}

func badRowsAreReportedByLine(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	outcome := runImport(t, s, strings.NewReplacer("TENANT", tenant.Name, "URL", rig.NewReceiver(t, http.StatusOK).URL).Replace(`tenant,external_id,url,secret,rate_limit
TENANT,1,URL,hunter2,
TENANT,2,URL,,fast
TENANT,,URL,,
TENANT,4,,,
not a name,5,URL,,
TENANT,6,URL,,
`))
	assert.Equal(t, 1, outcome.Status)
	assert.Contains(t, outcome.Stdout, "1 created, 0 updated, 0 unchanged, 5 refused")
	assert.Regexp(t, `^line 2: secret: .*\nline 3: rate_limit: .*\nline 4: external_id: is required\nline 5: url: is required\nline 6: tenant: `, outcome.Stderr)
	assert.NotContains(t, outcome.Stderr, "hunter2")
	assert.Len(t, byExternalID(t, tenant, "6"), 1)
}

func aDryRunMatchesTheRealOne(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver, file := rig.NewReceiver(t, http.StatusOK), "tenant,external_id,url,event_types\n"
	for _, id := range eventIDs(302) {
		file += fmt.Sprintf("%s,%s,%s,%[2]s\n", tenant.Name, id, receiver.URL)
	}
	const counts = "300 created, 0 updated, 0 unchanged, 2 refused"
	dry := runImport(t, s, file, "--dry-run")
	assert.Contains(t, dry.Stdout, counts)
	assert.Contains(t, dry.Stderr, "line 302: tenant: has reached the limit of 300")
	assert.Empty(t, byExternalID(t, tenant, "n-0"))

	done := runImport(t, s, file)
	assert.Contains(t, done.Stdout, counts)
	assert.Equal(t, dry.Stderr, done.Stderr)
	tenant.Post(tenant.Event("n-299", "last", "{}"))
	assert.Equal(t, byExternalID(t, tenant, "n-299")[0].ID, tenant.AwaitOne("status=delivered").EndpointID)
}

func aBadBatchIsRefusedWhole(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	item := fmt.Sprintf(`{"tenant": %q, "external_id": "7", "url": %q}`, tenant.Name, rig.NewReceiver(t, http.StatusOK).URL)
	for cause, body := range map[string]string{
		"500":    `{"items": [` + strings.Repeat(item+",", 500) + item + `]}`,
		"dryrun": `{"items": [` + item + `], "dryrun": true}`,
		"items":  `{}`,
	} {
		assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "POST /v1/endpoints/import", body), http.StatusUnprocessableEntity), cause)
	}
	assert.Empty(t, byExternalID(t, tenant, "7"))
}

func externalIDsAreUnique(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	url := rig.NewReceiver(t, http.StatusOK).URL
	first, second := tenant.CreateEndpoint(url, `"external_id": "7"`), tenant.CreateEndpoint(url)
	s.NewTenant(t).CreateEndpoint(url, `"external_id": "7"`)
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /endpoints", `{"url": "`+url+`", "external_id": "7"}`), http.StatusConflict), "external_id")
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("PATCH /endpoints/"+second.ID, `{"external_id": "7"}`), http.StatusConflict), "external_id")
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("GET /endpoints?external_id=", ""), http.StatusUnprocessableEntity), "external_id")
	assert.Contains(t, runImport(t, s, "tenant,external_id,url,headers\n"+tenant.Name+",7,"+url+",").Stdout, "0 created, 1 updated")

	require.Equal(t, http.StatusNoContent, tenant.Call("DELETE /endpoints/"+first.ID, "").Status)
	assert.Empty(t, byExternalID(t, tenant, "7"))
	assert.Equal(t, "7", tenant.Patch(second.ID, `{"external_id": "7"}`).ExternalID)
}
