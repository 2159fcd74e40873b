package doctor

import (
	"context"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// checkLogLocation checks that the flags fit where the delivery log lives, and reports a move that is not finished.
func (c Config) checkLogLocation(ctx context.Context, out *collector) error {
	if !c.UsesLog {
		return nil
	}
	out.subject = "log"
	location, err := c.Store.LogLocation.Read(ctx)
	if err == nil && location.Stage == controldb.Undecided {
		location.Stage, err = c.Store.FirstLogStage(ctx)
	}
	if err != nil {
		return err
	}
	if refusal := location.Stage.Admit(c.Store.HasClickHouse()); refusal != nil {
		problem, fix, _ := strings.Cut(refusal.Error(), ": ")
		out.add(Fault, problem, fix)
		return nil
	}
	const finishTheCopy = "let hookferry log copy finish, or run it again if it has stopped; hookferry log revert calls the move off"
	switch stage := location.Stage; {
	case stage == controldb.Joining:
		out.add(Warning, "in PostgreSQL; a move waits until every api, sender and projector has --clickhouse-url", finishTheCopy)
	case stage == controldb.Copying:
		out.add(Warning, "in PostgreSQL; a move has copied "+humanize.Comma(location.Copied.Events)+" events to ClickHouse", finishTheCopy)
	case stage == controldb.Mirrored:
		out.add(Warning, "in ClickHouse, and still written to PostgreSQL too", "when you no longer want to go back, run hookferry log free")
	case stage == controldb.InClickHouse:
		out.ok("in ClickHouse")
	case c.Store.HasClickHouse():
		out.add(Warning, "back in PostgreSQL, so --clickhouse-url is ignored",
			"remove the flag, and drop the database in ClickHouse, which erasure and retention no longer reach")
	default:
		out.ok("in PostgreSQL")
	}
	return nil
}
