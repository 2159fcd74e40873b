package consumer

import (
	"strconv"
	"strings"
)

// notePrefix follows the hint in a commit's metadata. After it come the offset, a colon and the text.
const notePrefix = " within:"

// note is a service's progress within the record at offset. See Task.Checkpoint.
type note struct {
	offset int64
	text   string
}

// appendTo adds the note to a commit's metadata, if it is about the committed offset.
func (n note) appendTo(metadata string, committed int64) string {
	if n.text == "" || n.offset != committed {
		return metadata
	}
	return metadata + notePrefix + strconv.FormatInt(n.offset, 10) + ":" + n.text
}

func decodeNote(metadata string) note {
	_, rest, _ := strings.Cut(metadata, notePrefix)
	number, text, _ := strings.Cut(rest, ":")
	offset, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return note{}
	}
	return note{offset, text}
}
