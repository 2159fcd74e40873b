// Command hookferry delivers the events of a Kafka topic as signed webhooks.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// version is set by the build.
var version = "dev"

const description = `Hookferry delivers the events of a Kafka topic as signed webhooks, with retries and a delivery log.

New here? Run "hookferry dev --demo": it needs nothing else, and prints what to try next.
Every flag is also an environment variable: --api-key is HOOKFERRY_API_KEY.`

//nolint:staticcheck // Kong reads a repeated set tag as a list.
type commands struct {
	Dev   devCommand   `cmd:"" group:"Run" set:"host=127.0.0.1" set:"log_format=text" help:"Run everything in one process, with broker, Redis and database embedded."`
	Serve serveCommand `cmd:"" group:"Run" help:"Run services against your Kafka, Redis and PostgreSQL."`

	Publish  publishCommand  `cmd:"" group:"Adopt" help:"Send a file of JSON events to the API."`
	Validate validateCommand `cmd:"" group:"Adopt" help:"Check a config file, and show what a sample record would become."`
	Import   importCommand   `cmd:"" group:"Adopt" help:"Create or update endpoints from a file."`
	Listen   listenCommand   `cmd:"" group:"Adopt" help:"Receive or pull webhooks on this machine, and print and verify them."`

	PartnerGuide partnerGuideCommand `cmd:"" group:"Adopt" help:"Print the page that tells your partners how to receive your webhooks."`

	Topics  topicsCommand  `cmd:"" group:"Provision" help:"Create the Kafka topics, or list them for whoever does."`
	Migrate migrateCommand `cmd:"" group:"Provision" help:"Bring the database's schema up to date."`
	Doctor  doctorCommand  `cmd:"" group:"Provision" help:"Check connections, topics, schema and keys, and say how to fix them."`

	Log logCommand `cmd:"" group:"Provision" help:"Move the delivery log to ClickHouse, or back."`

	Status        statusCommand        `cmd:"" group:"Operate" help:"Show each service's members and lag, and what waits."`
	DeadLetters   deadLettersCommand   `cmd:"" group:"Operate" help:"List the records that could not be used, or show one."`
	Repair        repairCommand        `cmd:"" group:"Operate" help:"Enable, cancel, republish, rebuild or requeue in bulk."`
	RemovePayload removePayloadCommand `cmd:"" group:"Operate" help:"Remove an event's payload from the delivery log, for good."`

	Search    searchCommand    `cmd:"" group:"Support: find" help:"Find deliveries by an id, a search key, or text in the payload."`
	FindEvent findEventCommand `cmd:"" group:"Support: find" help:"Show where an event went."`
	Tenants   tenantsCommand   `cmd:"" group:"Support: find" help:"List the tenants."`
	Endpoints endpointsCommand `cmd:"" group:"Support: find" help:"List endpoints across tenants."`

	Replay     replayCommand     `cmd:"" group:"Support: fix" help:"Send deliveries again."`
	Test       testCommand       `cmd:"" group:"Support: fix" help:"Send a sample event to an endpoint, and show the response."`
	Enable     enableCommand     `cmd:"" group:"Support: fix" help:"Enable a disabled endpoint, and show what it missed."`
	Recover    recoverCommand    `cmd:"" group:"Support: fix" help:"Replay all that an endpoint has missed since a time."`
	Pause      pauseCommand      `cmd:"" group:"Support: fix" help:"Make an endpoint's deliveries wait."`
	Resume     resumeCommand     `cmd:"" group:"Support: fix" help:"Send the deliveries that waited during a pause."`
	PortalLink portalLinkCommand `cmd:"" group:"Support: fix" help:"Make a link to a tenant's portal, or revoke one."`

	Version kong.VersionFlag `env:"-" help:"Print the version."`
}

func main() {
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := kong.Parse(&commands{},
		kong.Name("hookferry"),
		kong.Description(description),
		kong.DefaultEnvars("HOOKFERRY"),
		kong.Vars{"version": version, "host": "", "partitions": strconv.Itoa(topics.DefaultPartitions), "log_format": "json"},
		kong.ConfigureHelp(kong.HelpOptions{WrapUpperBound: 120, Compact: true, NoExpandSubcommands: true}),
	)
	if err := runUntilSignal(command); err != nil {
		printError(err)
		os.Exit(1)
	}
}

// printError escapes each line, because an error may quote an event, a partner's response or an imported file.
func printError(err error) {
	for line := range strings.SplitSeq("hookferry: "+err.Error(), "\n") {
		fmt.Fprintln(os.Stderr, terminal.Escape(line))
	}
}

func runUntilSignal(command *kong.Context) error {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer restore()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, restore)
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run()
}
