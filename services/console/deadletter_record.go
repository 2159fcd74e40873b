package console

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

// These bound a dead letter's page, whatever its record holds.
const (
	shownValueBytes  = 32 << 10
	shownBinaryBytes = 1 << 10
	shownFieldBytes  = 256
	shownHeaders     = 40
)

// recordView is a dead letter's record, made fit for a page.
type recordView struct {
	Key         string
	Headers     []recordHeader
	MoreHeaders int
	// Value is the first ShownBytes of Bytes, as text or as a hex dump.
	Value             string
	Bytes, ShownBytes int
	IsBinary          bool
}

type recordHeader struct{ Name, Value string }

func viewRecord(letter control.DeadLetter) recordView {
	view := recordView{Key: recordField(letter.Key), Bytes: len(letter.Value), MoreHeaders: max(len(letter.Headers)-shownHeaders, 0)}
	for _, header := range letter.Headers[:len(letter.Headers)-view.MoreHeaders] {
		view.Headers = append(view.Headers, recordHeader{recordField([]byte(header.Key)), recordField(header.Value)})
	}
	shown := firstBytes(letter.Value, shownValueBytes)
	if view.IsBinary = !isPlainText(shown); view.IsBinary {
		shown = shown[:min(len(shown), shownBinaryBytes)]
		view.Value = hex.Dump(shown)
	} else {
		view.Value = string(shown)
	}
	view.ShownBytes = len(shown)
	return view
}

// recordField writes a key or a header as text if it is text, and in hex if not.
func recordField(field []byte) string {
	shown := firstBytes(field, shownFieldBytes)
	text := string(shown)
	if !isPlainText(shown) {
		text = fmt.Sprintf("% x (hex)", shown)
	}
	if len(shown) < len(field) {
		text += "… (" + web.Count(len(field), "byte", "bytes") + ")"
	}
	return text
}

// firstBytes does not cut a character in two.
func firstBytes(value []byte, limit int) []byte {
	if len(value) <= limit {
		return value
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(value[end]) {
		end--
	}
	return value[:end]
}

func isPlainText(value []byte) bool {
	return utf8.Valid(value) && !strings.ContainsFunc(string(value), func(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) })
}

// sampleView says what publishing many dead letters again would do.
type sampleView struct{ control.Sample }

// Hopeless reports whether none of the sample would become an event.
func (s sampleView) Hopeless() bool {
	return s.Verdicts[control.WouldBeAccepted]+s.Verdicts[control.CannotTell] == 0
}

func (s sampleView) Tone() string {
	switch {
	case s.Verdicts[control.WouldBeAccepted] == s.Size:
		return "good"
	case s.Verdicts[control.CannotTell] == s.Size:
		return "idle"
	case s.Hopeless():
		return "bad"
	}
	return "warn"
}

func (s sampleView) Text() string {
	var parts []string
	for _, each := range []struct {
		verdict control.Verdict
		words   string
	}{
		{control.WouldBeAccepted, "would be accepted now"}, {control.WouldFail, "would fail again"},
		{control.WouldBeSkipped, "would be left out by the source"}, {control.CannotGoBack, "cannot be published again"},
		{control.CannotTell, "cannot be judged beforehand"},
	} {
		if count := s.Verdicts[each.verdict]; count == 1 && s.Size == 1 {
			return "The newest one that waits " + each.words + "."
		} else if count == s.Size {
			return fmt.Sprintf("The newest %d that wait %s.", count, each.words)
		} else if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, each.words))
		}
	}
	return fmt.Sprintf("Of the newest %d that wait, %s.", s.Size, english.OxfordWordSeries(parts, "and"))
}
