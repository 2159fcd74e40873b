package portal

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

func TestOnlyTheFieldThatWasTypedInIsSaved(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("aé \r\n")))
	rapid.Check(t, func(t *rapid.T) {
		stored := &endpoint.Endpoint{
			Description: text.Draw(t, "description"), Filter: text.Draw(t, "filter"), RateLimit: rapid.Float64Range(0, 100).Draw(t, "rate"),
			EventTypes: rapid.SliceOf(rapid.SampledFrom([]string{"b", "a.*", "c"})).Draw(t, "types"),
		}
		shown := formOf(&control.Endpoint{Endpoint: stored, URL: "https://shop.test", Headers: map[string]string{"A": "********", "B": "********"}},
			control.Versions{"contact_email": "first"})
		posted := url.Values{"other_types": {shown.Values["event_types"]}}
		for _, name := range formSettings {
			posted.Set(name, strings.ReplaceAll(lineBreaks.Replace(shown.Values[name]), "\n", "\r\n"))
			posted.Set("seen_"+name, shown.Seen[name].String())
		}
		posted.Del("event_types")
		posted.Set("contact_email", "kim@shop.test")

		edit, found := postedForm(posted).edit()
		require.Empty(t, found)
		require.Equal(t, control.Edit{Settings: control.Settings{ContactEmail: new("kim@shop.test")}, Seen: control.Versions{"contact_email": "first"}}, edit)
	})
}

func TestAMistypedTypeIsMatchedToTheCatalogue(t *testing.T) {
	known := []string{"order.created", "order.paid"}
	for typed, want := range map[string]string{"order.payed": "order.paid", "Order_Paid": "order.paid", "oder.created": "order.created", "refund.issued": ""} {
		assert.Equal(t, want, eventtype.Closest(typed, known, 3), typed)
	}
	assert.Empty(t, hintsFor([]string{"order.*", "order.paid"}, known))
	assert.Len(t, hintsFor([]string{"a", "b", "c", "d.*"}, known), maxTypeHints)
}

func TestAFormLeavesAloneTheFieldsThatItDoesNotHave(t *testing.T) {
	edit, found := postedForm(url.Values{"filter": {"true"}, "seen_transform": {digestOf("data") + ".first"}}).edit()
	require.Empty(t, found)
	assert.Equal(t, control.Settings{Filter: new("true")}, edit.Settings)
}
