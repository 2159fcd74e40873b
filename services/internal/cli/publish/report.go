package publish

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// report prints the progress bar, the refused events and the summary.
type report struct {
	stdout, stderr io.Writer
	bar            *progressbar.ProgressBar
	started        time.Time
	bytesRead      atomic.Int64
	// at is the current entry. All entries before it have been counted.
	at                 position
	published, refused int
}

func newReport(config Config) *report {
	return &report{
		stdout: config.Stdout, stderr: config.Stderr, started: time.Now(), at: position{line: 1},
		bar: terminal.ProgressBar(config.Stderr, "Publishing", config.Size, progressbar.OptionShowBytes(true)),
	}
}

// Write counts the bytes that are read from the input. Only add draws the bar, so that it cannot overwrite a message.
func (r *report) Write(input []byte) (int, error) {
	r.bytesRead.Add(int64(len(input)))
	return len(input), nil
}

func (r *report) add(e entry) {
	if e.err == nil {
		r.published++
	} else {
		r.refused++
		_ = r.bar.Clear()
		fmt.Fprintf(r.stderr, "%s: %v\n", e.position, e.err)
	}
	_ = r.bar.Set64(r.bytesRead.Load())
}

// finish prints the summary and returns the run's error. stop is the error that ended the run early, or nil.
func (r *report) finish(stop error) error {
	_ = r.bar.Clear()
	switch unconfirmed, ok := errors.AsType[*transientError](stop); {
	case ok:
		return fmt.Errorf("stopped at %s with %s published (%d more got no answer and may be too): %w", r.at, events(r.published), unconfirmed.events, stop)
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
