package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/platform/sso"
)

type signInFlags struct {
	ConsoleURL      string        `placeholder:"URL" help:"Where your staff's browsers reach --listen, such as https://hookferry.internal.example.com."`
	SessionLifetime time.Duration `default:"12h" help:"How long a sign-in lasts."`

	Issuer           string   `name:"oidc-issuer" placeholder:"URL" help:"Let people sign in through this OpenID Connect provider. The redirect URI is --console-url and /console/oidc/callback."`
	ClientID         string   `name:"oidc-client-id" placeholder:"ID" help:"The console's id at the provider."`
	ClientSecret     string   `name:"oidc-client-secret" placeholder:"SECRET" help:"Its secret, unless it is a public client."`
	ClientSecretFile string   `name:"oidc-client-secret-file" placeholder:"FILE" help:"Read --oidc-client-secret from a file."`
	AdminGroups      []string `name:"oidc-admin-groups" placeholder:"GROUP" help:"The groups that get the scope admin."`
	SupportGroups    []string `name:"oidc-support-groups" placeholder:"GROUP" help:"The groups that get the scope support."`
	ReadGroups       []string `name:"oidc-read-groups" placeholder:"GROUP" help:"The groups that get the scope read."`
	GroupsClaim      string   `name:"oidc-groups-claim" default:"groups" help:"The claim that has a person's groups, such as roles or realm_access.roles."`
	Scopes           []string `name:"oidc-scopes" placeholder:"SCOPE" help:"OAuth scopes to ask for besides openid, email and profile. Okta and Dex need groups."`
	CAFile           string   `name:"oidc-ca-file" placeholder:"FILE" help:"PEM CA certificates to trust for the provider, besides the system's."`
}

// settings checks the flags. If ownURLWillDo is set, the listening address can stand in for --console-url.
func (f *signInFlags) settings(rootKey string, ownURLWillDo bool) (s control.SignInSettings, err error) {
	s = control.SignInSettings{ConsoleURL: strings.TrimSuffix(f.ConsoleURL, "/"), Lifetime: f.SessionLifetime, RootKey: rootKey}
	if s.ConsoleURL != "" && (!validOrigin.MatchString(s.ConsoleURL) || strings.Contains(s.ConsoleURL, "*")) {
		return s, fmt.Errorf("--console-url must be like https://hookferry.internal.example.com, without a path, not %q", f.ConsoleURL)
	}
	if err := cmp.Or(within("session-lifetime", s.Lifetime, time.Second, 30*24*time.Hour), readSecret("oidc-client-secret", &f.ClientSecret, f.ClientSecretFile)); err != nil {
		return s, err
	}
	s.Groups = map[control.Scope][]string{
		control.ScopeAdmin: groupNames(f.AdminGroups), control.ScopeSupport: groupNames(f.SupportGroups), control.ScopeRead: groupNames(f.ReadGroups),
	}
	hasGroups := len(groupNames(slices.Concat(f.AdminGroups, f.SupportGroups, f.ReadGroups))) > 0
	switch {
	case f.Issuer == "" && (hasGroups || f.ClientID != "" || f.ClientSecret != ""):
		return s, errors.New("the --oidc- flags need --oidc-issuer")
	case f.Issuer == "":
		return s, nil
	case f.ClientID == "":
		return s, errors.New("--oidc-issuer needs --oidc-client-id")
	case !hasGroups:
		return s, errors.New("--oidc-issuer needs --oidc-admin-groups, --oidc-support-groups or --oidc-read-groups, or nobody could sign in")
	case s.ConsoleURL == "" && !ownURLWillDo:
		return s, errors.New("--oidc-issuer needs --console-url, to which the provider sends people back")
	}
	s.Provider, err = f.provider()
	return s, err
}

func (f *signInFlags) provider() (_ *sso.Provider, err error) {
	if err := checkIssuer(f.Issuer); err != nil {
		return nil, err
	}
	config := sso.Config{
		Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: f.ClientSecret, GroupsClaim: cmp.Or(f.GroupsClaim, "groups"),
		Scopes: strings.Fields(strings.Join(f.Scopes, " ")),
	}
	if f.CAFile != "" {
		if config.Roots, err = systemRootsWith(f.CAFile); err != nil {
			return nil, fmt.Errorf("--oidc-ca-file: %w", err)
		}
	}
	return sso.New(config), nil
}

func checkIssuer(text string) error {
	issuer, err := url.Parse(text)
	switch {
	case err != nil, issuer.Host == "", issuer.User != nil, issuer.RawQuery != "", issuer.Scheme != "https" && issuer.Scheme != "http":
		return errors.New("--oidc-issuer must be like https://login.example.com")
	case issuer.Scheme == "http" && issuer.Hostname() != "localhost" && !net.ParseIP(issuer.Hostname()).IsLoopback():
		return errors.New("--oidc-issuer must begin with https://, or anyone on the network could forge a sign-in")
	case strings.Contains(issuer.Path, "/.well-known/"):
		return errors.New("--oidc-issuer must end before /.well-known/")
	}
	return nil
}

// groupNames sorts, so that a list in another order ends no session.
func groupNames(given []string) (names []string) {
	for _, name := range given {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
