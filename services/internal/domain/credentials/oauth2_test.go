package credentials_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

var bankLogin = credentials.OAuth2{TokenURL: "https://login.bank.example/token", ClientID: "shop", ClientSecret: "s3cr+t/=", Scopes: []string{"read", "write"}}

func TestOAuth2IsTrimmed(t *testing.T) {
	clean, err := credentials.OAuth2{
		TokenURL: " HTTPS://login.bank.example/token\n", ClientID: "\ufeffshop", ClientSecret: "s3cr+t/=\r\n", Scopes: []string{"read write", "", "read"},
	}.Clean()
	require.NoError(t, err)
	assert.Equal(t, bankLogin, clean)
}

func TestOAuth2MistakesAreNamed(t *testing.T) {
	for want, edit := range map[string]func(*credentials.OAuth2){
		"token_url: the URL must start":   func(o *credentials.OAuth2) { o.TokenURL = "login.bank.example" },
		"token_url: the URL has a login":  func(o *credentials.OAuth2) { o.TokenURL = "https://shop:s3cr@login.bank.example" },
		"client_id: is required":          func(o *credentials.OAuth2) { o.ClientID = " " },
		"client_secret: is required":      func(o *credentials.OAuth2) { o.ClientSecret = "" },
		"client_secret: has a line break": func(o *credentials.OAuth2) { o.ClientSecret = "s3cr\nmore" },
		"client_secret: has stars":        func(o *credentials.OAuth2) { o.ClientSecret = credentials.Mask + "s3cr" },
		"audience: has 3000 bytes":        func(o *credentials.OAuth2) { o.Audience = strings.Repeat("a", 3000) },
		"is not a scope":                  func(o *credentials.OAuth2) { o.Scopes = []string{`"read"`} },
	} {
		given := bankLogin
		edit(&given)
		_, err := given.Clean()
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "s3cr")
	}
}

func TestAMaskedClientSecretStaysWithItsServer(t *testing.T) {
	shown := *credentials.Credentials{OAuth2: &bankLogin}.Masked().OAuth2
	require.Equal(t, credentials.Mask, shown.ClientSecret)
	restored, err := shown.Restore(&bankLogin)
	require.NoError(t, err)
	assert.Equal(t, bankLogin, restored)

	_, err = shown.Restore(nil)
	require.ErrorContains(t, err, "client_secret: none is stored")
	shown.TokenURL = "https://other.example/token"
	_, err = shown.Restore(&bankLogin)
	require.ErrorContains(t, err, "client_secret: the stored secret is not sent")
}

func TestShortSecretsAndTokensAreRedacted(t *testing.T) {
	login := credentials.OAuth2{ClientID: "shop", ClientSecret: "p+w d"}
	redactor := credentials.NewRedactor(credentials.Credentials{OAuth2: &login}).With("tok-1", "")
	for _, echo := range []string{"p+w d", "p%2Bw+d", login.BasicLogin(), login.PlainBasicLogin(), "tok-1"} {
		assert.Equal(t, "got "+credentials.Mask, redactor.Redact("got "+echo))
	}
}
