package importer

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/schollz/progressbar/v3"

	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// report prints the progress bar, the refused rows and the summary.
type report struct {
	Config
	bar      *progressbar.ProgressBar
	started  time.Time
	outcomes map[string]int
	// newSecrets counts the endpoints that were created without a secret in the file.
	newSecrets int
	// newPullTokens counts the pull endpoints that were created.
	newPullTokens int
}

func newReport(config Config, rows int) *report {
	bar := terminal.ProgressBar(config.Stderr, "Importing", int64(rows), progressbar.OptionShowCount())
	return &report{Config: config, bar: bar, started: time.Now(), outcomes: map[string]int{}}
}

func (r *report) add(about row, outcome, problem string) {
	r.outcomes[outcome]++
	if outcome == created && about.item.Secret == nil {
		r.newSecrets++
	}
	if outcome == created && about.item.Kind != nil && *about.item.Kind == "pull" {
		r.newPullTokens++
	}
	if outcome == refused {
		_ = r.bar.Clear()
		fmt.Fprintf(r.Stderr, "%s: %s\n", about.position, terminal.Escape(problem))
	}
	_ = r.bar.Add(1)
}

func (r *report) counts() string {
	return fmt.Sprintf("%d created, %d updated, %d unchanged, %d refused", r.outcomes[created], r.outcomes[updated], r.outcomes[unchanged], r.outcomes[refused])
}

func (r *report) stop(position string, cause error) error {
	_ = r.bar.Clear()
	if len(r.outcomes) == 0 {
		return cause
	}
	return fmt.Errorf("stopped at %s, with %s; it is safe to run it again: %w", position, r.counts(), cause)
}

func (r *report) finish() error {
	_ = r.bar.Clear()
	if r.DryRun {
		fmt.Fprintf(r.Stdout, "Dry run, nothing was changed. There would be %s.\n", r.counts())
	} else {
		fmt.Fprintf(r.Stdout, "%s, in %s.\n", r.counts(), time.Since(r.started).Round(time.Millisecond))
	}
	if r.newSecrets > 0 {
		fmt.Fprintf(r.Stdout, english.PluralWord(r.newSecrets,
			"%d new endpoint has no secret in the file. It gets a generated one, which its partner does not have yet.\n",
			"%d new endpoints have no secret in the file. They get generated ones, which their partners do not have yet.\n"), r.newSecrets)
	}
	if r.newPullTokens > 0 {
		fmt.Fprintf(r.Stdout, english.PluralWord(r.newPullTokens,
			"%d new endpoint is a pull endpoint. Its partner finds the token in the portal.\n",
			"%d new endpoints are pull endpoints. Their partners find the tokens in the portal.\n"), r.newPullTokens)
	}
	if bad := r.outcomes[refused]; bad > 0 {
		return fmt.Errorf("%d %s refused", bad, english.PluralWord(bad, "row was", "rows were"))
	}
	return nil
}
