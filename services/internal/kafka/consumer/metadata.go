package consumer

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
)

// position returns the first unfinished offset, and what is finished beyond it.
func (p *partition) position() (kgo.EpochOffset, []span) {
	var finished []span
	note := func(start, end int64) {
		if start < end {
			finished = append(finished, span{start, end})
		}
	}
	for task := p.first; task != nil && len(finished) < maxSpans; task = task.next {
		if task.next == nil {
			note(task.Offset+1, p.next.Offset)
		} else {
			note(task.Offset+1, task.next.Offset)
		}
	}
	for _, ahead := range p.finishedAhead {
		note(max(ahead.start, p.next.Offset), ahead.end)
	}

	if p.first == nil {
		return p.next, finished
	}
	return kgo.EpochOffset{Epoch: p.first.LeaderEpoch, Offset: p.first.Offset}, finished
}

// metadata returns the metadata to commit with offset.
func (p *partition) metadata(offset int64, finished []span) string {
	if p.watched && p.last != nil && p.last.Offset+1 == p.next.Offset && len(p.finishedAhead) == 0 {
		// This empty span tells the producer that the last records have been read.
		finished = append(finished, span{p.next.Offset, p.next.Offset})
	}
	hint := encodeHint(offset, finished, maxHintBytes-base64.RawStdEncoding.DecodedLen(len(p.state)))
	if p.held && p.drained == nil {
		hint += heldMark
	}
	// A partition's final commit never has the mark, because an older release must be able to read its hint.
	if p.reportedBehind = p.watched && p.drained == nil && p.loop.Behind != nil && p.loop.Behind(); p.reportedBehind {
		hint += behindMark
	}
	if p.state != "" {
		hint += statePrefix + p.state
	}
	return p.checkpoints.appendTo(hint, offset)
}

const (
	// checkpointPrefix begins each checkpoint that follows the hint in a commit's metadata. After it come the offset, a colon and the text.
	checkpointPrefix = " within:"
	// maxMetadataBytes is Kafka's limit.
	maxMetadataBytes = 4096
)

// checkpoints are a service's progress within unfinished records, by offset. See Task.Checkpoint.
type checkpoints map[int64]string

// appendTo adds to a commit's metadata the checkpoints that are not before the committed offset, as far as they fit.
func (n checkpoints) appendTo(metadata string, committed int64) string {
	for _, offset := range slices.Sorted(maps.Keys(n)) {
		longer := metadata + checkpointPrefix + strconv.FormatInt(offset, 10) + ":" + n[offset]
		if offset >= committed && n[offset] != "" && len(longer) <= maxMetadataBytes {
			metadata = longer
		}
	}
	return metadata
}

func decodeCheckpoints(metadata string) checkpoints {
	decoded := checkpoints{}
	for _, note := range strings.Split(metadata, checkpointPrefix)[1:] {
		number, text, _ := strings.Cut(note, ":")
		if offset, err := strconv.ParseInt(number, 10, 64); err == nil {
			decoded[offset] = text
		}
	}
	return decoded
}

const (
	// statePrefix makes the state look like a checkpoint without an offset, which decodeCheckpoints skips.
	statePrefix = checkpointPrefix + "state:"
	// MaxStateBytes is the limit on a partition's state. The hint gives way to it, and so does not limit it.
	MaxStateBytes = 3200
)

// SetState sets a text without spaces that every commit of the partition carries, until an owner changes it. A commit that shows a
// task as finished has the state from before that task's Done, or a later one.
func (a *Assignment) SetState(text string) {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	if text != a.state {
		a.state = text
		a.changes++
	}
}

// InheritedState is the state in the commit that this assignment began with. Config.Assigned may call it.
func (a *Assignment) InheritedState() string { return a.inheritedState }

func decodeState(metadata string) string {
	_, rest, _ := strings.Cut(metadata, statePrefix)
	state, _, _ := strings.Cut(rest, " ")
	return state
}
