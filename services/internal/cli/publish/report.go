package publish

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// report tells the user how a run goes, and how it ended.
type report struct {
	stdout, stderr io.Writer
	bar            *progressbar.ProgressBar
	started        time.Time
	// at is the latest entry reached; all before it are counted.
	at                 place
	published, refused int
	// inDoubt counts the events that Kafka may or may not have.
	inDoubt int
}

func newReport(config Config) *report {
	file, isFile := config.Stderr.(*os.File)
	r := &report{stdout: config.Stdout, stderr: config.Stderr, started: time.Now(), at: place{line: 1}}
	if isFile && term.IsTerminal(int(file.Fd())) && config.Size != 0 {
		r.bar = progressbar.NewOptions64(config.Size,
			progressbar.OptionSetWriter(file),
			progressbar.OptionSetDescription("Publishing"),
			progressbar.OptionShowBytes(true),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0), // Only add draws, so nothing overwrites a message.
			progressbar.OptionClearOnFinish())
	}
	return r
}

func (r *report) reach(at place) { r.at = at }

func (r *report) add(e entry) {
	if e.err == nil {
		r.published++
	} else {
		r.refused++
		r.clearBar()
		fmt.Fprintf(r.stderr, "%s: %v\n", e.place, e.err)
	}
	if r.bar != nil {
		_ = r.bar.Set64(e.progress)
	}
}

func (r *report) clearBar() {
	if r.bar != nil {
		_ = r.bar.Clear()
	}
}

// finish returns the run's error, given what stopped it early, if anything did.
func (r *report) finish(stop error) error {
	r.clearBar()
	switch {
	case stop != nil && r.inDoubt > 0:
		return fmt.Errorf("stopped at %s with %s published (%d more got no answer and may be too): %w", r.at, events(r.published), r.inDoubt, stop)
	case stop != nil:
		return fmt.Errorf("stopped at %s with %s published: %w", r.at, events(r.published), stop)
	}
	elapsed := time.Since(r.started).Round(time.Millisecond)
	if r.refused == 0 {
		fmt.Fprintf(r.stdout, "Published %s in %s.\n", events(r.published), elapsed)
		return nil
	}
	fmt.Fprintf(r.stdout, "Published %d of %s in %s.\n", r.published, events(r.published+r.refused), elapsed)
	return fmt.Errorf("%s could not be published", events(r.refused))
}

func events(count int) string {
	switch count {
	case 0:
		return "no event"
	case 1:
		return "1 event"
	}
	return fmt.Sprintf("%d events", count)
}
