package main

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/partnerguide"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// partnerGuideCommand repeats those flags of serve that change the guide, so that both read the same environment variables.
// A test checks that the defaults agree.
type partnerGuideCommand struct {
	Profile string `placeholder:"NAME" help:"The profile to describe. The default profile if absent."`
	Config  string `placeholder:"FILE" help:"YAML file with your own profiles."`

	PortalName     string          `default:"Webhooks" help:"Your company's name, for the title."`
	PortalLoginURL string          `placeholder:"URL" help:"Where partners log in to the portal."`
	MaxParkedAge   time.Duration   `default:"72h" help:"How long a delivery may wait for a paused or slow endpoint before it fails."`
	AllowHTTP      bool            `name:"allow-http" help:"Do not say that endpoints must use https://."`
	HTTPSOnly      bool            `name:"https-only" help:"Say that endpoints must use https://, even in the allowed networks."`
	AllowNetworks  []netip.Prefix  `placeholder:"CIDR" help:"If set, say that some private addresses are allowed. They are not printed."`
	SMTPURL        string          `name:"smtp-url" placeholder:"URL" help:"If set, say that contacts get emails. It is not printed."`
	SMTPURLFile    string          `name:"smtp-url-file" placeholder:"FILE" help:"Has the same effect as --smtp-url. The file is not read."`
	EndpointKinds  []endpoint.Kind `default:"http,pull" placeholder:"KIND" help:"The kinds of endpoint to explain: http, pull, sqs and kafka. The default is http,pull."`

	retentionFlags `embed:""`
}

func (*partnerGuideCommand) Help() string {
	return "It prints Markdown and connects to nothing. Give it the same settings as serve, so that the page is true for your installation."
}

func (c *partnerGuideCommand) Run(ctx context.Context) error {
	_, err := parseLoginURL(c.PortalLoginURL)
	err = cmp.Or(err, within("max-parked-age", c.MaxParkedAge, time.Second, century), c.checkRetention())
	if err != nil {
		return err
	}
	file, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	chosen, ok := file.Profiles.Lookup(cmp.Or(c.Profile, file.Profiles.Default().Name))
	if !ok {
		return fmt.Errorf("--profile: there is no profile %q; the profiles are %s", c.Profile, strings.Join(file.Profiles.Names(), ", "))
	}
	company := c.PortalName
	if company == "Webhooks" { // The flag's default names no company.
		company = ""
	}
	return partnerguide.Write(ctx, os.Stdout, partnerguide.Config{
		Profile: chosen, Company: company, LoginURL: c.PortalLoginURL, DefaultUserAgent: "Hookferry/" + version,
		MaxParkedAge: c.MaxParkedAge, LogRetention: c.LogRetention, AllowsHTTP: c.AllowHTTP, HTTPSOnly: c.HTTPSOnly,
		Payloads:              c.payloads(file.EventTypes),
		Kinds:                 c.EndpointKinds,
		Versions:              file.Versions,
		AllowsPrivateNetworks: len(c.AllowNetworks) > 0,
		SendsMail:             c.SMTPURL != "" || c.SMTPURLFile != "", HasEventTypes: file.EventTypes != nil,
	})
}
