package portal

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/web"
)

func TestAnEmptyPageThatStoppedEarlyDoesNotSayThatNothingMatches(t *testing.T) {
	page := deliveriesPage{Deliveries: web.DeliveryList{
		Search: web.DeliverySearch{Query: "1042", BackTo: time.Date(2026, 3, 1, 14, 0, 0, 0, time.UTC)},
		Pager:  web.Pager{Older: "/deliveries?cursor=next"},
	}}
	response := httptest.NewRecorder()
	site.Render(response, http.StatusOK, "deliveries", page, slog.Default())
	html := response.Body
	assert.Regexp(t, `No match so far(?s:.*)Mar 1, 14:00:00 UTC(?s:.*)href="/deliveries\?cursor=next" ?>Search older`, html.String())
	assert.NotContains(t, html.String(), "No deliveries match")
	assert.Equal(t, 1, strings.Count(html.String(), `rel="next"`))
}
