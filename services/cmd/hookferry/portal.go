package main

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/hookferry/hookferry/services/internal/web"
	"github.com/hookferry/hookferry/services/portal"
)

type portalFlags struct {
	PortalListen         string   `placeholder:"HOST:PORT" help:"An extra address that serves only the portal and the routes of pull endpoints, to expose to the internet."`
	PublicURL            string   `placeholder:"URL" help:"Where browsers reach the portal, such as https://webhooks.example.com. By default, the portal's listening address."`
	PortalName           string   `default:"Webhooks" help:"The name at the top of each page."`
	PortalLogo           string   `placeholder:"FILE" help:"An SVG, PNG, JPEG or WebP image to show beside the name."`
	PortalColor          string   `default:"#0f766e" help:"The colour of buttons and charts."`
	PortalLoginURL       string   `placeholder:"URL" help:"Where a partner is sent when a link has expired."`
	PortalFrameAncestors []string `placeholder:"ORIGIN" help:"Sites that may show the portal in a frame, such as https://app.example.com."`
}

// validOrigin matches only origins that are safe to put in a content security policy.
var validOrigin = regexp.MustCompile(`^https?://(\*\.)?[A-Za-z0-9.:\[\]-]+$`)

// config checks the flags, and returns the portal's settings that they give.
func (f *portalFlags) config() (config portal.Config, err error) {
	if f.PublicURL = strings.TrimSuffix(f.PublicURL, "/"); f.PublicURL != "" && !validOrigin.MatchString(f.PublicURL) {
		return config, fmt.Errorf("--public-url must be like https://webhooks.example.com, without a path, not %q", f.PublicURL)
	}
	for _, origin := range f.PortalFrameAncestors {
		if origin = strings.TrimSuffix(origin, "/"); !validOrigin.MatchString(origin) {
			return config, fmt.Errorf("--portal-frame-ancestors must be like https://app.example.com, without a path, not %q", origin)
		}
		config.FrameAncestors = append(config.FrameAncestors, origin)
	}
	if config.LoginURL, err = parseLoginURL(f.PortalLoginURL); err != nil {
		return config, err
	}
	config.Brand, err = web.NewBrand(f.PortalName, f.PortalColor, f.PortalLogo)
	return config, err
}

// parseLoginURL returns nil if the flag is not set.
func parseLoginURL(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	login, err := url.Parse(text)
	if err != nil || !validOrigin.MatchString(login.Scheme+"://"+login.Host) {
		return nil, fmt.Errorf("--portal-login-url must be like https://app.example.com/login, not %q", text)
	}
	return login, nil
}
