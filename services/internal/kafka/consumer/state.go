package consumer

import "strings"

const (
	// statePrefix makes the state a note for no offset, which earlier releases pass over.
	statePrefix = notePrefix + "state:"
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
