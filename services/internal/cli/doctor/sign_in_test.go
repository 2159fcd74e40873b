package doctor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/platform/sso"
	"github.com/hookferry/hookferry/services/internal/platform/sso/ssotest"
)

func TestAnIdentityProviderThatIsDownIsOnlyAWarning(t *testing.T) {
	provider := ssotest.Start(t, nil)
	check := func() string {
		var out collector
		Config{IdentityProvider: sso.New(sso.Config{Issuer: provider.Issuer}), Timeout: time.Minute}.checkSignIn(t.Context(), &out)
		return printed(out.findings)
	}
	assert.Contains(t, check(), "ok the identity provider at "+provider.Issuer+" answers")
	provider.Down.Store(true)
	assert.Regexp(t, "^warning .*503 Service Unavailable.*only API keys", check())
}
