package portal

import (
	"net/url"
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

// fetchToken is the start of a command that sets tokenVariable, or empty without OAuth2. It tries each login that the sender does,
// because only the sender knows which one works. It uses sed, because not everyone has jq.
func (l curlLogin) fetchToken() string {
	if l.OAuth2 == nil {
		return ""
	}
	request := slices.Concat([]string{"curl --silent --show-error --fail --globoff --url " + shellQuote(l.OAuth2.TokenURL)}, l.tlsOptions(),
		[]string{"--header 'Accept: application/json' --data grant_type=client_credentials"})
	if len(l.OAuth2.Scopes) > 0 {
		request = append(request, "--data-urlencode "+shellQuote("scope="+strings.Join(l.OAuth2.Scopes, " ")))
	}
	if l.OAuth2.Audience != "" {
		request = append(request, "--data-urlencode "+shellQuote("audience="+l.OAuth2.Audience))
	}
	request = append(request, `"$@" | sed -n 's/.*"access_token" *: *"\([^"]*\)".*/\1/p' | tr -d '\\' | grep .`)

	const secret = `"${` + secretVariable + `-}"`
	const encodedSecret = `"$(printf %s ` + secret + ` | od -An -v -tx1 | tr -d ' \n' | sed 's/../%&/g')"`
	id := l.OAuth2.ClientID
	// Only the last login shows its error, so that a command that works shows none.
	return tokenVariable + "=$(\n  " + strings.Join([]string{
		"get_token() { " + strings.Join(request, nextLine+"  ") + "; }",
		"get_token --user " + shellQuote(id+":") + secret + " 2>/dev/null ||",
		"get_token --data-urlencode " + shellQuote("client_id="+id) + " --data-urlencode client_secret=" + secret + " 2>/dev/null ||",
		"get_token --user " + shellQuote(url.QueryEscape(id)+":") + encodedSecret + " ||",
		"{ echo 'The token server gave no access token in JSON. Check " + secretVariable + ".' >&2; false; }",
	}, "\n  ") + "\n) &&\n"
}
