package transform

import (
	"net/url"
	"regexp"
	"strings"
)

// Preset is a transform that makes a chat service's message of any event.
type Preset struct {
	// Service is its name for people.
	Service    string
	Expression string
	// Note, if set, is what else a partner must know of such a URL.
	Note string
}

// presetRoutes says which URLs get which preset. Both patterns match the whole of their part, so a look-alike host gets none.
var presetRoutes = []struct {
	host, path *regexp.Regexp
	preset     Preset
}{
	{slackHost, whole(`/services/.+`), Preset{Service: "Slack", Expression: slackMessage}},
	{slackHost, whole(`/(triggers|workflows)/.+`), Preset{
		Service: "Slack", Expression: slackWorkflowInput, Note: "Give the workflow's trigger a text variable named text, and put that in its message.",
	}},
	{discordHost, whole(discordPath + `/?`), Preset{Service: "Discord", Expression: discordMessage}},
	{discordHost, whole(discordPath + `/slack/?`), Preset{Service: "Discord", Expression: discordSlackMessage}},
	{whole(`.+\.api\.powerplatform\.com`), whole(`/powerautomate/.+` + workflowPath), Preset{Service: "Teams", Expression: teamsMessage}},
	{whole(`.+\.logic\.azure\.(com|us)`), whole(workflowPath), Preset{
		Service: "Teams", Expression: teamsMessage,
		Note: "Microsoft has moved Teams workflows to powerplatform.com, so check that this URL is current. An Azure Logic App has such a URL too, and may need no transform.",
	}},
	{whole(`.+\.webhook\.office\.com|outlook\.office(365)?\.com`), whole(`/webhook(b2)?/.+`), Preset{
		Service: "Teams", Expression: teamsMessage,
		Note: "Microsoft has retired Office 365 connectors, so this URL may no longer work. The Workflows app in Teams gives you a new one.",
	}},
}

var (
	slackHost   = whole(`hooks\.slack(-gov)?\.com`)
	discordHost = whole(`((canary|ptb|www)\.)?discord(app)?\.com`)
)

const (
	discordPath  = `/api(/v\d+)?/webhooks/\d+/[^/]+`
	workflowPath = `/workflows/[^/]+/triggers/manual/paths/invoke/?`
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// PresetFor returns nil unless the URL is a webhook of Slack, Discord or Teams.
func PresetFor(rawURL string) *Preset {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	for _, route := range presetRoutes {
		if route.host.MatchString(host) && route.path.MatchString(u.Path) {
			return &route.preset
		}
	}
	return nil
}

// IsForChat reports whether a transform makes a chat service's message: it is a preset, or any transform for such a service's URL.
func IsForChat(expression, rawURL string) bool {
	for _, route := range presetRoutes {
		if strings.TrimSpace(route.preset.Expression) == strings.TrimSpace(expression) {
			return true
		}
	}
	return expression != "" && PresetFor(rawURL) != nil
}
