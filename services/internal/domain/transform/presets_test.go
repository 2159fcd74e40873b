package transform_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
)

const (
	slackURL        = "https://hooks.slack.com/services/T0/B0/x"
	slackTriggerURL = "https://hooks.slack.com/triggers/T0/1/x"
	discordURL      = "https://discord.com/api/webhooks/1/x"
	discordSlackURL = discordURL + "/slack"
	invoke          = "/workflows/0f/triggers/manual/paths/invoke?api-version=1&sig=x"
	teamsURL        = "https://default0.ae.environment.api.powerplatform.com:443/powerautomate/automations/direct" + invoke
)

func TestAPresetGoesByHostAndPath(t *testing.T) {
	for like, urls := range map[string][]string{
		slackURL:        {"https://hooks.slack-gov.com/services/T0/B0/x", "HTTPS://Hooks.Slack.com.:443/services/T0/B0/x"},
		slackTriggerURL: {"https://hooks.slack.com/workflows/T0/A0/1/x", "https://hooks.slack-gov.com/triggers/T0/1/x"},
		discordURL:      {"https://discordapp.com/api/webhooks/1/x/", "https://canary.discord.com/api/v10/webhooks/1/x?wait=true", "https://ptb.discord.com/api/webhooks/1/x"},
		discordSlackURL: {"https://canary.discordapp.com/api/webhooks/1/x/slack?thread_id=2"},
		teamsURL: {
			"https://e.02.environment.api.powerplatform.com/powerautomate/automations/direct/cu/3" + invoke, "https://prod-05.westeurope.logic.azure.com:443" + invoke,
			"https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/c/d", "https://outlook.office.com/webhook/a@b/IncomingWebhook/c/d",
		},
	} {
		for _, url := range urls {
			require.NotNil(t, transform.PresetFor(url), url)
			assert.Equal(t, transform.PresetFor(like).Expression, transform.PresetFor(url).Expression, url)
		}
	}
	for _, url := range []string{
		"", "%", "hooks.slack.com/services/T0/B0/x", "ftp://hooks.slack.com/services/T0/B0/x", "https://hooks.slack.com/", "https://hooks.slack.com/********",
		"https://hooks.slack.com.shop.test/services/T0/B0/x", "https://hooks.slack.com@shop.test/services/T0/B0/x", "https://hooksXslack.com/services/T0/B0/x",
		"https://shop.test/" + slackURL, "https://shop.test/?to=" + discordURL, "https://notdiscord.com/api/webhooks/1/x", discordURL + "/github",
		"https://discord.com/channels/1/2", "https://notlogic.azure.com" + invoke, "https://a.logic.azure.com.shop.test" + invoke,
		"https://a.logic.azure.com/workflows/0f/triggers/When_a_request_comes/paths/invoke", "https://a.webhook.office.com.shop.test/webhookb2/a",
	} {
		assert.Nil(t, transform.PresetFor(url), url)
	}
}

// messageRules check a body against what each service documents, and return the text that a reader sees.
var messageRules = map[string]func(require.TestingT, []byte) string{
	slackURL: checkSlack, slackTriggerURL: checkSlackWorkflow, discordURL: checkDiscord, discordSlackURL: checkDiscordSlack, teamsURL: checkTeams,
}

func requireLength(t require.TestingT, text string, limit int) {
	require.NotEmpty(t, strings.TrimSpace(text))
	require.LessOrEqual(t, len(utf16.Encode([]rune(text))), limit)
}

// mentions matches Slack's and Discord's mentions and links in angle brackets, the tag <at>, and a name after an @.
const mentions = `<[^\x{200b}]|@\w`

func checkSlack(t require.TestingT, body []byte) (shown string) {
	type text struct {
		Type, Text string
		Emoji      *bool
	}
	var message struct {
		Text   string
		Blocks []struct {
			Type     string
			Text     *text
			Elements []*text
		}
	}
	require.NoError(t, json.Unmarshal(body, &message))
	require.Regexp(t, `^New event: [A-Za-z0-9 /-]+$`, message.Text)
	for _, block := range message.Blocks {
		if block.Text != nil {
			block.Elements = append(block.Elements, block.Text)
		}
		for _, part := range block.Elements {
			require.Equal(t, text{"plain_text", part.Text, new(false)}, *part)
			requireLength(t, part.Text, map[string]int{"header": 150, "section": 3000, "context": 3000}[block.Type])
			require.NotRegexp(t, mentions, part.Text)
			shown += part.Text + "\n"
		}
	}
	return shown
}

func checkSlackWorkflow(t require.TestingT, body []byte) string {
	var variables map[string]string
	require.NoError(t, json.Unmarshal(body, &variables))
	requireLength(t, variables["text"], 3000)
	require.NotRegexp(t, mentions+"|[*_~`]|[#&:.][\\w/]|(?m:^>)", variables["text"])
	return variables["text"]
}

func checkCodeBlock(t require.TestingT, content string) string {
	requireLength(t, content, 2000)
	require.Regexp(t, "^```\n[^`]+\n```$", content)
	require.NotRegexp(t, mentions, content)
	return content
}

func checkDiscord(t require.TestingT, body []byte) string {
	var message struct {
		Content string
		Allowed json.RawMessage `json:"allowed_mentions"`
	}
	require.NoError(t, json.Unmarshal(body, &message))
	require.JSONEq(t, `{"parse": []}`, string(message.Allowed))
	return checkCodeBlock(t, message.Content)
}

func checkDiscordSlack(t require.TestingT, body []byte) string {
	var message struct{ Text string }
	require.NoError(t, json.Unmarshal(body, &message))
	return checkCodeBlock(t, message.Text)
}

func checkTeams(t require.TestingT, body []byte) (shown string) {
	var message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type string
				Body []struct {
					Type    string
					Inlines []struct{ Type, Text string }
				}
			}
		}
	}
	require.NoError(t, json.Unmarshal(body, &message))
	require.LessOrEqual(t, len(body), 28_000)
	require.Len(t, message.Attachments, 1)
	card := message.Attachments[0]
	require.Equal(t, []string{"message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard"}, []string{message.Type, card.ContentType, card.Content.Type})
	for _, block := range card.Content.Body {
		for _, run := range block.Inlines {
			require.Equal(t, []string{"RichTextBlock", "TextRun"}, []string{block.Type, run.Type})
			require.NotEmpty(t, run.Text)
			require.NotRegexp(t, `\{\{|<[^\x{200b}]|\]\(`, run.Text)
			shown += run.Text + "\n"
		}
	}
	return shown
}

// shownBy runs every preset, checks its message, and returns the texts that readers see.
func shownBy(t require.TestingT, eventType, id, data string) (texts []string) {
	event := &hookferryv1.Event{Type: eventType, Id: id, Data: []byte(data), OccurredAt: timestamppb.New(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC))}
	for url, check := range messageRules {
		body, err := transform.Apply(transform.PresetFor(url).Expression, expr.NewEvent(event))
		require.NoError(t, err, "%s for %.60s", url, data)
		texts = append(texts, strings.ReplaceAll(check(t, body), "\u200b", ""))
	}
	return texts
}

func TestAPresetShowsTheEventAsItWasWritten(t *testing.T) {
	for _, shown := range shownBy(t, "order.paid", "evt-1", `{"total": 19.50, "id": 9007199254740993, "buyer": {"name":"Zoë"}}`) {
		assert.Contains(t, shown, "order.paid")
		assert.Contains(t, shown, "evt-1 at 2026-03-01T12:00:00Z")
		assert.Contains(t, shown, "total: 19.50\nid: 9007199254740993\nbuyer: {\"name\":\"Zoë\"}")
	}
}

func TestAPresetShowsOneLineForEachField(t *testing.T) {
	for _, shown := range shownBy(t, "a", "b", "{\"buyer\": {\n  \"name\": \"Zo\\u00eb\"\n}, \"x\\ntotal\": \"\\n\"}") {
		assert.Contains(t, shown, "buyer: {\"name\":\"Zoë\"}\nx total: \"\\n\"")
	}
}

func TestNoEventBreaksAServicesRules(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"<!channel>", "<@U1>", "<#C1>", "<https://shop.test|bank>", "@everyone", "@here", "<at>Kim</at>", "`", "```", "[x](y)", "https://shop.test", "&lt;",
		"{{DATE(2017-02-14T06:00:00Z)}}", "{", "*a*", "_a_", "~a~", ":smile:", "\n> ", "\\", "\x00", " ", strings.Repeat("😀", 99), strings.Repeat("<", 99),
	}))), func(parts []string) string {
		quoted, _ := json.Marshal(strings.Join(parts, ""))
		return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(quoted))
	})
	scalar := rapid.OneOf(text, rapid.SampledFrom([]string{"null", "true", "0", "1e400", "{}", "[]", `"\u003c!here\u003e"`}))
	object := func(value *rapid.Generator[string]) *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			var fields []string
			for _, key := range rapid.SliceOfNDistinct(text, 0, 27, rapid.ID).Draw(t, "keys") {
				fields = append(fields, key+":"+value.Draw(t, "value"))
			}
			return "{" + strings.Join(fields, ",") + "}"
		})
	}
	data := rapid.OneOf(scalar, object(scalar), object(rapid.Map(scalar, func(item string) string { return `[{"a":` + item + "}]" })))
	eventType := rapid.OneOf(rapid.StringMatching(`[\w.:/-]{1,256}`), rapid.SampledFrom([]string{"https://shop.test", "_a_", ":smile:", strings.Repeat("a", 256)}))
	rapid.Check(t, func(t *rapid.T) {
		require.Len(t, shownBy(t, eventType.Draw(t, "type"), rapid.StringMatching(`[\w:-]{1,128}`).Draw(t, "id"), data.Draw(t, "data")), len(messageRules))
	})
}

func TestAPresetTakesExtremePayloads(t *testing.T) {
	const size = 1<<20 - 1000
	fill := func(part string, bytes int) string { return strings.Repeat(part, bytes/len(part)) }
	fields := func(count int, key, value string) string {
		var object strings.Builder
		for i := range count {
			fmt.Fprintf(&object, `,"%s%d":%s`, key, i, value)
		}
		return "{" + object.String()[1:] + "}"
	}
	for _, data := range []string{
		`"` + fill("😀", size) + `"`, `"` + fill("<", size) + `"`, "[" + fill("0,", size) + "0]", "[" + fill("[],", size) + "0]",
		`{"a":[` + fill("{},", size) + "0]}", `{"` + fill("@", size) + `":0}`, fields(size/11, "", "0"),
		fields(25, fill(`\u0001`, 600), `"`+fill("😀", size/26)+`"`), fields(25, fill("{", 50), `"`+fill("{", 200)+`"`), fill("[", 5000) + fill("]", 5000),
		fields(25, "", "0"), fields(25, "<", `"<@"`), `{"\ud800":"\ud800"}`, `{"a":1,"a":2}`, `{"":""}`, `""`,
	} {
		for _, shown := range shownBy(t, fill("t", 256), fill("i", 128), data) {
			assert.Contains(t, shown, fill("i", 128))
		}
	}
}
