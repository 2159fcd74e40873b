package transform

// The presets' expressions. Partners read and edit them, so each is laid out as a person would write it.
//
// A text is cut to under half of the service's limit. A character may count twice there, as an emoji does in UTF-16, and so may one
// that gets a zero-width space (\u200b) after it. That space does not show, and keeps the service from seeing its own syntax.
// An event's type and id have only letters, digits and _ - . : /.

// fieldLines is a line for each field of the data, or the data's JSON if it has no fields or too many. It is never empty.
// Values stay JSON, and names lose their line breaks, so no text can pose as another field.
const fieldLines = `(type(data) == map && size(data) > 0 && size(data) <= 25
      ? data.map(k, k.truncate(40).replace("\n", " ").replace("\r", " ") + ": " + toJSON(data[k]).truncate(200)).join("\n")
      : toJSON(data))`

const (
	idAndTime = `id + " at " + occurred_at`
	summary   = `(type + "\n" + ` + idAndTime + ` + "\n\n" +
    ` + fieldLines + `)`
)

// slackMessage uses only plain_text, which Slack does not parse. A header takes 150 characters, and a section 3,000.
// The outer text is for notifications. Slack finds links in that one, so it gets only the words of the type.
const slackMessage = `{
  "text": "New event: " + type.replace(".", " ").replace(":", " ").replace("_", " "),
  "mrkdwn": false,
  "blocks": [
    {"type": "header", "text": {"type": "plain_text", "emoji": false, "text": type.truncate(150)}},
    {"type": "section", "text": {"type": "plain_text", "emoji": false, "text":
      ` + fieldLines + `
      .truncate(1400).replace("<", "<\u200b").replace("@", "@\u200b")}},
    {"type": "context", "elements": [{"type": "plain_text", "emoji": false, "text": ` + idAndTime + `}]}
  ]
}`

// slackWorkflowInput is flat, as a trigger requires. The workflow decides how the text is shown, so no sign of Slack's may be left in it.
// A space does not undo the signs of emphasis, which are replaced by look-alikes.
const slackWorkflowInput = `{
  "text": ` + summary + `
    .truncate(1400)
    .replace("<", "<\u200b").replace("@", "@\u200b").replace("#", "#\u200b").replace("&", "&\u200b")
    .replace(":", ":\u200b").replace(".", ".\u200b").replace(">", "\u200b>")
    .replace("*", "\u2217").replace("_", "\u02cd").replace("~", "\u223c").replace("` + "`" + `", "\u02cb")
}`

// discordCodeBlock fits in a message of 2,000 characters. Nothing is markup inside it, and a look-alike replaces each backtick, which could end it.
const discordCodeBlock = "\"```\\n\" + " + summary + `
    .truncate(990).replace("` + "`" + `", "\u02cb").replace("<", "<\u200b").replace("@", "@\u200b") + ` + "\"\\n```\""

// discordMessage also forbids mentions, and sets the flag that hides the previews of links.
const discordMessage = `{
  "content": ` + discordCodeBlock + `,
  "allowed_mentions": {"parse": []},
  "flags": 4
}`

// discordSlackMessage is for a URL that ends in /slack, which takes Slack's field and has no allowed_mentions.
const discordSlackMessage = `{
  "text": ` + discordCodeBlock + `
}`

// teamsMessage is an Adaptive Card of at most 28 KB. A TextRun has no Markdown, but does expand {{DATE()}} and {{TIME()}}.
const teamsMessage = `{
  "type": "message",
  "attachments": [{
    "contentType": "application/vnd.microsoft.card.adaptive",
    "content": {"type": "AdaptiveCard", "version": "1.2", "body": [
      {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "weight": "Bolder", "size": "Medium", "text": type}]},
      {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "fontType": "Monospace", "text":
      ` + fieldLines + `
      .truncate(2000).replace("{", "{\u200b").replace("<", "<\u200b").replace("]", "]\u200b")}]},
      {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "isSubtle": true, "text": ` + idAndTime + `}]}
    ]}
  }]
}`
