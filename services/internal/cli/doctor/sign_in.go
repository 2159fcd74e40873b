package doctor

import "context"

func (c Config) checkSignIn(ctx context.Context, out *collector) {
	if c.IdentityProvider == nil {
		return
	}
	if err := c.step(ctx, c.IdentityProvider.Check); err != nil {
		out.add(Warning, err.Error(), "check --oidc-issuer, and that the provider is up; meanwhile, only API keys sign in to the console")
	} else {
		out.ok("the identity provider at %s answers; its client secret and groups are checked only when someone signs in", c.IdentityProvider.Issuer())
	}
}
