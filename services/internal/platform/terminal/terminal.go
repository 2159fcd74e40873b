// Package terminal helps commands write to a terminal: it escapes untrusted text, and draws progress bars.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Escape replaces everything that a terminal would act on instead of showing: control characters,
// marks that reverse the text's direction, and invalid UTF-8, which some terminals read as controls.
func Escape(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case r == '\t' || unicode.IsGraphic(r):
			shown.WriteRune(r)
		default:
			shown.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
		text = text[size:]
	}
	return shown.String()
}

// ProgressBar returns a bar that is drawn only if out is a terminal. A total of -1 means unknown.
func ProgressBar(out io.Writer, title string, total int64, unit progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, unit,
		progressbar.OptionSetVisibility(Is(out) && total != 0),
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetDescription(title),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), // No timer redraws the bar, so it cannot overwrite a message.
		progressbar.OptionClearOnFinish())
}

// Is reports whether out is a terminal, not a file or a pipe.
func Is(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
