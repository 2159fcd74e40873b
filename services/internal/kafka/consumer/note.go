package consumer

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	// notePrefix begins each note that follows the hint in a commit's metadata. After it come the offset, a colon and the text.
	notePrefix = " within:"
	// maxMetadataBytes is Kafka's limit.
	maxMetadataBytes = 4096
)

// notes are a service's progress within unfinished records, by offset. See Task.Checkpoint.
type notes map[int64]string

// appendTo adds to a commit's metadata the notes that are not before the committed offset, as far as they fit.
func (n notes) appendTo(metadata string, committed int64) string {
	for _, offset := range slices.Sorted(maps.Keys(n)) {
		longer := metadata + notePrefix + strconv.FormatInt(offset, 10) + ":" + n[offset]
		if offset >= committed && n[offset] != "" && len(longer) <= maxMetadataBytes {
			metadata = longer
		}
	}
	return metadata
}

func decodeNotes(metadata string) notes {
	decoded := notes{}
	for _, note := range strings.Split(metadata, notePrefix)[1:] {
		number, text, _ := strings.Cut(note, ":")
		if offset, err := strconv.ParseInt(number, 10, 64); err == nil {
			decoded[offset] = text
		}
	}
	return decoded
}
