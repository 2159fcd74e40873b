package portal

import (
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// The shell variables of a command with OAuth2.
const secretVariable, tokenVariable = "WEBHOOK_CLIENT_SECRET", "WEBHOOK_ACCESS_TOKEN"

// curlLogin is how a command proves who it is. Its secrets come from the partner's own files and variables.
type curlLogin struct {
	OAuth2 *credentials.OAuth2
	TLS    credentials.TLS
}

func (l curlLogin) tlsOptions() (options []string) {
	if l.TLS.ClientCertificate != "" {
		options = append(options, "--cert client.pem --key client-key.pem")
	}
	if l.TLS.CA != "" {
		options = append(options, "--cacert ca.pem")
	}
	return options
}

// fetchToken is the start of a command that sets tokenVariable, or empty without OAuth2. It uses sed, because not everyone has jq.
func (l curlLogin) fetchToken() string {
	if l.OAuth2 == nil {
		return ""
	}
	lines := slices.Concat([]string{"curl --silent --show-error --fail --globoff --url " + shellQuote(l.OAuth2.TokenURL)}, l.tlsOptions(), []string{
		"--user " + shellQuote(l.OAuth2.ClientID+":") + `"${` + secretVariable + `-}"`, "--data grant_type=client_credentials",
	})
	if len(l.OAuth2.Scopes) > 0 {
		lines = append(lines, "--data-urlencode "+shellQuote("scope="+strings.Join(l.OAuth2.Scopes, " ")))
	}
	if l.OAuth2.Audience != "" {
		lines = append(lines, "--data-urlencode "+shellQuote("audience="+l.OAuth2.Audience))
	}
	lines = append(lines, `| sed -n 's/.*"access_token" *: *"\([^"]*\)".*/\1/p' | tr -d '\\'`)
	return tokenVariable + "=$(" + strings.Join(lines, nextLine) + `) && test -n "$` + tokenVariable + "\" &&\n"
}
