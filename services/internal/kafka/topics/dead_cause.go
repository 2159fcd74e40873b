package topics

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"

	"github.com/hookferry/hookferry/services/internal/domain/deadcause"
)

// Cause is what d has in common with the others of its group. It has nothing that any principal may not see.
func (d DeadLetter) Cause() string { return deadcause.Of(MaskHeaderValues(d.Reason, d.Headers)) }

// GroupID is the same for the dead letters of one topic that have one cause. It depends on no header's value, because a hash
// would let a reader test guesses.
func (d DeadLetter) GroupID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %t %s", d.Topic, d.cameBackToSource(), d.Cause()))
	return "grp_" + hex.EncodeToString(sum[:8])
}

var groupIDs = regexp.MustCompile(`^grp_[0-9a-f]{16}$`)

// IsGroupID reports whether id has the form of a GroupID.
func IsGroupID(id string) bool { return groupIDs.MatchString(id) }

// cameBackToSource reports whether d is a source's record that was republished on the events topic.
func (d DeadLetter) cameBackToSource() bool { return Header(d.Headers, SourceTopicHeader) != "" }

// OriginOf says what kind of topic a dead letter's record belongs to.
func (p Prefix) OriginOf(d DeadLetter) deadcause.Origin {
	switch _, isOurs := p.Reader(d.Topic); {
	case !isOurs, d.Topic == p.Events() && d.cameBackToSource():
		return deadcause.Source
	case d.Topic == p.Events():
		return deadcause.Events
	}
	return deadcause.Internal
}
