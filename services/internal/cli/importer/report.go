package importer

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hookferry/hookferry/services/internal/cli/terminal"
)

// report tells the user how a run goes, and how it ended.
type report struct {
	Config
	// bar is nil unless there is a terminal.
	bar      *progressbar.ProgressBar
	started  time.Time
	outcomes map[string]int
	// newSecrets counts the endpoints that were created without one.
	newSecrets int
}

func newReport(config Config, rows int) *report {
	r := &report{Config: config, started: time.Now(), outcomes: map[string]int{}}
	if file, isFile := config.Stderr.(*os.File); isFile && term.IsTerminal(int(file.Fd())) && rows > 0 {
		r.bar = progressbar.NewOptions(rows, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription("Importing"),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	return r
}

func (r *report) add(about row, outcome, problem string) {
	r.outcomes[outcome]++
	if outcome == created && about.item.Secret == nil {
		r.newSecrets++
	}
	if outcome == refused {
		r.clearBar()
		fmt.Fprintf(r.Stderr, "%s: %s\n", about.place, terminal.Harmless(problem))
	}
	if r.bar != nil {
		_ = r.bar.Add(1)
	}
}

func (r *report) clearBar() {
	if r.bar != nil {
		_ = r.bar.Clear()
	}
}

func (r *report) counts() string {
	return fmt.Sprintf("%d created, %d updated, %d unchanged, %d refused", r.outcomes[created], r.outcomes[updated], r.outcomes[unchanged], r.outcomes[refused])
}

func (r *report) stop(place string, cause error) error {
	r.clearBar()
	if len(r.outcomes) == 0 {
		return cause
	}
	return fmt.Errorf("stopped at %s, with %s; it is safe to run it again: %w", place, r.counts(), cause)
}

func (r *report) finish() error {
	r.clearBar()
	if r.DryRun {
		fmt.Fprintf(r.Stdout, "Dry run, nothing was changed. There would be %s.\n", r.counts())
	} else {
		fmt.Fprintf(r.Stdout, "%s, in %s.\n", r.counts(), time.Since(r.started).Round(time.Millisecond))
	}
	if r.newSecrets > 0 {
		fmt.Fprintf(r.Stdout, "Without a secret in the file, %d of the new endpoints get a new one, which their partners do not have yet.\n", r.newSecrets)
	}
	switch bad := r.outcomes[refused]; bad {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%d row was refused", bad)
	default:
		return fmt.Errorf("%d rows were refused", bad)
	}
}
