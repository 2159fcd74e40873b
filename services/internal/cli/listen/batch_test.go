package listen

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestABatchsEventsAreListed(t *testing.T) {
	body := []byte(`[{"id":"one","type":"order.paid","data":{}},{"event_id":"two\nlines","event_type":"order.sent","data":{}}]`)
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
	assert.NotContains(t, describe(time.Now(), request, body, outcome{}), "event 1", "an array can also be one event's data")

	request.Header.Set("X-Acme-Batch-Size", "2")
	assert.Contains(t, describe(time.Now(), request, body, outcome{}),
		"\n"+`  event 1 of 2: "order.paid" "one"`+"\n"+`  event 2 of 2: "order.sent" "two\nlines"`+"\n")
	assert.NotContains(t, describe(time.Now(), request, []byte(`{"id":"one"}`), outcome{}), "event 1")
}
