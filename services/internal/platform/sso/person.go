package sso

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	// maxSubject is OpenID Connect's own limit.
	maxSubject = 255
	maxName    = 200
)

// Person is whom the provider vouches for.
type Person struct {
	// Subject is the provider's id for the person. Unlike the name, it never changes.
	Subject string
	// Name is the email address, if there is one.
	Name   string
	Groups []string
}

// identify reads the ID token, and asks the userinfo endpoint for what it lacks. Okta leaves groups and names out of the token.
func (p *Provider) identify(ctx context.Context, d *discovery, token *oidc.IDToken, tokens *oauth2.Token) (Person, error) {
	var inToken, inUserInfo claims
	if err := token.Claims(&inToken); err != nil {
		return Person{}, refusedf("the ID token's claims cannot be read: %v", err)
	}
	claim := p.config.GroupsClaim
	groups := inToken.groups(claim)
	if groups == nil && inToken.hasTooManyGroups(claim) {
		return Person{}, RefusedError("the identity provider left out your groups, because you are in too many; " +
			"have it send only the groups that are assigned to this application, or use roles")
	}
	if (groups == nil || inToken.name() == "") && d.UserInfoEndpoint() != "" {
		var err error
		// A name is not worth a failed sign-in.
		if inUserInfo, err = userInfo(ctx, d, token.Subject, tokens); err != nil && groups == nil {
			return Person{}, err
		}
	}
	if groups == nil {
		groups = inUserInfo.groups(claim)
	}
	person := Person{Subject: token.Subject, Name: fmt.Sprintf("%.*s", maxName, cmp.Or(inToken.name(), inUserInfo.name(), token.Subject)), Groups: groups}
	switch {
	case groups != nil:
		return person, nil
	case claim == "email":
		return Person{}, refusedf("the identity provider sent no verified email address for %s", person.Name)
	}
	return Person{}, refusedf("the identity provider sent no %q claim for %s; if this person has groups there, "+
		"check --oidc-groups-claim, and whether the provider needs --oidc-scopes=groups", claim, person.Name)
}

func userInfo(ctx context.Context, d *discovery, subject string, tokens *oauth2.Token) (found claims, _ error) {
	info, err := d.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, fmt.Errorf("the ID token has no groups, and the identity provider's userinfo cannot be read: %.200s", err.Error())
	}
	if info.Subject != subject || info.Claims(&found) != nil {
		return nil, RefusedError("the identity provider's userinfo is about another person than its ID token")
	}
	return found, nil
}

type claims map[string]json.RawMessage

// find tries the whole name first, because some claims are URLs. Then it follows the dots, as in Keycloak's realm_access.roles.
func (c claims) find(name string) json.RawMessage {
	outer, rest, nested := strings.Cut(name, ".")
	var inner claims
	if c[name] != nil || !nested || json.Unmarshal(c[outer], &inner) != nil {
		return c[name]
	}
	return inner.find(rest)
}

func (c claims) text(name string) (text string) {
	_ = json.Unmarshal(c.find(name), &text) // A claim of another type counts as absent.
	return text
}

// groups is nil if the claim is absent. Some providers send a single group as a string.
func (c claims) groups(name string) (groups []string) {
	// Google has no groups, so addresses stand in for them. Anyone can type an address that was never verified.
	if name == "email" && c.emailVerified() != "true" {
		return nil
	}
	if one := c.text(name); one != "" {
		return []string{one}
	}
	if json.Unmarshal(c.find(name), &groups) != nil {
		return nil
	}
	return groups
}

// emailVerified is "true", "false" or empty. Some providers quote it.
func (c claims) emailVerified() string { return strings.Trim(string(c["email_verified"]), `"`) }

// hasTooManyGroups recognises what Entra ID sends in place of more than 200 groups.
func (c claims) hasTooManyGroups(name string) bool { return c.find("_claim_names."+name) != nil }

func (c claims) name() string {
	email := c.text("email")
	if c.emailVerified() == "false" {
		email = ""
	}
	return printable(cmp.Or(email, c.text("preferred_username"), c.text("upn"), c.text("name")))
}

// printable drops control characters, which the database may refuse and which could disguise a name.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, text)
}
