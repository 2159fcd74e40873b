package consumer

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"sort"
	"strings"
)

// A commit's metadata lists the finished offsets beyond the committed one. Without it, a crash during one slow task
// would repeat every later task too. It is only a hint: whatever is left out or unreadable is done again.
//
// The format is hintPrefix and the base64 of unsigned varints: the committed
// offset, then for each span its distance from the last one and its length.
// The last span may be empty, and then only says how far the partition is read.
const (
	hintPrefix = "finished1:"
	// behindMark may follow the hint. See Config.Behind.
	behindMark = " behind"
	// heldMark may follow the hint too. See Task.Hold.
	heldMark = " held"
	// maxHintBytes, in base64, leaves room in maxMetadataBytes for a few checkpoints.
	maxHintBytes = 2700
	// maxSpans is the most spans that could fit in a hint.
	maxSpans = maxHintBytes / 2
)

// span is the offsets from start up to, but not including, end.
type span struct{ start, end int64 }

func encodeHint(committed int64, finished []span, maxBytes int) string {
	if len(finished) == 0 {
		return ""
	}
	packed := binary.AppendUvarint(nil, uint64(committed))
	at := committed
	for _, s := range finished {
		longer := binary.AppendUvarint(packed, uint64(s.start-at))
		longer = binary.AppendUvarint(longer, uint64(s.end-s.start))
		if len(longer) > maxBytes {
			break
		}
		packed, at = longer, s.end
	}
	return hintPrefix + base64.RawStdEncoding.EncodeToString(packed)
}

// decodeHint returns nothing for a hint that was written for another offset, as
// after an operator's reset.
func decodeHint(committed int64, metadata string) []span {
	hint, _, _ := strings.Cut(metadata, " ")
	text, isHint := strings.CutPrefix(hint, hintPrefix)
	packed, err := base64.RawStdEncoding.DecodeString(text)
	if !isHint || err != nil {
		return nil
	}
	// The varints are distances, so their running total gives offsets.
	var offsets []int64
	for at := int64(0); len(packed) > 0; {
		distance, size := binary.Uvarint(packed)
		if size <= 0 || distance > uint64(math.MaxInt64-at) {
			return nil
		}
		at += int64(distance)
		offsets, packed = append(offsets, at), packed[size:]
	}
	if len(offsets)%2 == 0 || offsets[0] != committed {
		return nil
	}
	var finished []span
	for i := 1; i < len(offsets); i += 2 {
		finished = append(finished, span{offsets[i], offsets[i+1]})
	}
	return finished
}

// CountFinished returns how many offsets beyond a commit its metadata lists as finished.
func CountFinished(committed int64, metadata string) (count int64) {
	for _, s := range decodeHint(committed, metadata) {
		count += s.end - s.start
	}
	return count
}

// IsHeld reports whether a commit's metadata says that its consumer holds the partition, so that more consumers would not help.
func IsHeld(metadata string) bool {
	marks, _, _ := strings.Cut(metadata, checkpointPrefix)
	return strings.Contains(marks, heldMark)
}

// Progress is a consumer's progress on a partition, according to one commit.
type Progress struct {
	committed int64
	finished  []span
	behind    bool
}

// ProgressOf parses a commit.
func ProgressOf(committed int64, metadata string) Progress {
	hint, _, _ := strings.Cut(metadata, checkpointPrefix)
	return Progress{committed, decodeHint(committed, hint), strings.HasSuffix(hint, behindMark)}
}

// Finished reports whether the record is known to be finished.
func (p Progress) Finished(offset int64) bool {
	i := sort.Search(len(p.finished), func(i int) bool { return p.finished[i].end > offset })
	return offset < p.committed || i < len(p.finished) && p.finished[i].start <= offset
}

// Read reports whether the service is known to have received the record. While the service is behind, only committed records
// count.
func (p Progress) Read(offset int64) bool {
	return offset < p.committed || !p.behind && len(p.finished) > 0 && offset < p.finished[len(p.finished)-1].end
}
