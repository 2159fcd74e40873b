//go:build integration && linux

package secured

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func aPatternWaitsForPermissions(t *testing.T, b *broker) {
	s := newInstallation(t)
	stem := "shop-" + s.prefix
	source := "sources: [{topic_pattern: '" + stem + `\..+', start: latest, tenant: key, type: '"paid"', id: value}]`
	s.kafka, s.layout = b.withPassword("plain", password), append(s.layout, "--config="+rig.File(t, profiles+source))
	// grant gives the printed ACLs, but for the pattern only these operations.
	grant := func(operations ...kmsg.ACLOperation) {
		p := printPlan(t, s)
		for i, acl := range p.ACLs {
			if strings.HasPrefix(acl.Name, stem) {
				p.ACLs[i].Operations = slices.DeleteFunc(acl.Operations, func(each kmsg.ACLOperation) bool { return !slices.Contains(operations, each) })
			}
		}
		b.grant(t, p)
	}
	b.create(t, printPlan(t, s))
	grant()
	kafkatest.EnsureTopic(t, b.admin, stem+".orders", 1)
	system := s.serve(t, creationOff)
	tenant := system.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	awaitStatus := func(cause string) {
		rig.Until(t, "the status to say "+cause, func() (string, bool) {
			status := rig.Command(t, nil, "status", "--url="+system.API, "--api-key="+rig.APIKey).Stdout
			return status, strings.Contains(status, cause)
		})
	}
	awaitStatus("no topic that Hookferry may see")
	require.NoError(t, b.client.ProduceSync(t.Context(),
		&kgo.Record{Topic: stem + ".orders", Key: []byte(tenant.Name), Value: []byte(`"history"`), Timestamp: time.Now().Add(-time.Hour)},
		&kgo.Record{Topic: stem + ".orders", Key: []byte(tenant.Name), Value: []byte(`"while-hidden"`)},
	).FirstErr())

	grant(kmsg.ACLOperationDescribe)
	awaitStatus(stem + ".orders: not allowed to Read it")
	grant(kmsg.ACLOperationRead)
	assert.Equal(t, "while-hidden", tenant.AwaitOne("status=delivered").EventID)
	assert.Len(t, tenant.Deliveries(""), 1)
}
