package portal

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEmptyPageThatStoppedEarlyDoesNotSayThatNothingMatches(t *testing.T) {
	page := deliveriesPage{
		Search: search{Query: "1042", BackTo: time.Date(2026, 3, 1, 14, 0, 0, 0, time.UTC)},
		Pager:  pager{Older: "/deliveries?cursor=next"},
	}
	var html strings.Builder
	require.NoError(t, templates()["deliveries"].Execute(&html, page))
	assert.Regexp(t, `No match so far(?s:.*)Mar 1, 14:00:00 UTC(?s:.*)href="/deliveries\?cursor=next" ?>Search older`, html.String())
	assert.NotContains(t, html.String(), "No deliveries match")
	assert.Equal(t, 1, strings.Count(html.String(), `rel="next"`))
}
