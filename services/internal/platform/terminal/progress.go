package terminal

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// ProgressBar returns a bar that is drawn only if out is a terminal. A total of -1 means unknown.
func ProgressBar(out io.Writer, title string, total int64, unit progressbar.Option) *progressbar.ProgressBar {
	file, isFile := out.(*os.File)
	return progressbar.NewOptions64(total, unit,
		progressbar.OptionSetVisibility(isFile && term.IsTerminal(int(file.Fd())) && total != 0),
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetDescription(title),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), // No timer redraws the bar, so it cannot overwrite a message.
		progressbar.OptionClearOnFinish())
}
