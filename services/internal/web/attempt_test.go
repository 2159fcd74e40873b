package web

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func TestOnlyAnHTTPAttemptReadsAsAStatus(t *testing.T) {
	accepted := &hookferryv1.Attempt{Response: &hookferryv1.AttemptResponse{Status: http.StatusOK}}
	refused := &hookferryv1.Attempt{Error: "No.", Response: &hookferryv1.AttemptResponse{Status: http.StatusNotFound}}
	for kind, want := range map[endpoint.Kind][2]string{
		endpoint.HTTP: {"200 OK", "404 Not Found"}, endpoint.Pull: {"Acknowledged", "Not acknowledged"},
		endpoint.SQS: {"Accepted", "Refused"}, endpoint.Kafka: {"Accepted", "Refused"},
	} {
		assert.Equal(t, want, [2]string{AttemptView{Attempt: accepted, kind: kind}.Result(), AttemptView{Attempt: refused, kind: kind}.Result()})
	}
	assert.Contains(t, AttemptView{Attempt: refused}.Problem(), "accepts POST")
	assert.Equal(t, "No.", AttemptView{Attempt: refused, kind: endpoint.SQS}.Problem())
}
