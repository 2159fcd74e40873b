package control

import (
	"cmp"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// moveCheck finds what a move to another payload version would do to an endpoint's expressions.
type moveCheck struct {
	saved, moved expressions
	// These are of moved. They are made for the first type.
	filterReads, transformReads version.Reads
}

// problemsWith takes a type that has both examples. One example seldom passes a filter, so a run on it is not all that counts.
func (c *moveCheck) problemsWith(t TypeChange) (inFilter, inTransform string) {
	if c.filterReads == nil {
		c.filterReads, c.transformReads = version.ReadsOf(c.moved.filter), version.ReadsOf(c.moved.transform)
	}
	try := func(x expressions, example []byte) Preview {
		return x.try((&eventtype.Type{Name: t.Type, Example: example}).ExampleEvent())
	}
	before, after := try(c.saved, t.Before), try(c.moved, t.After)
	inFilter = cmp.Or(readsLostField(c.filterReads, t), after.FilterError, c.otherDecision(before, after))
	// A transform that fails already is not meant for a type that the filter keeps from it.
	if before.Error == "" || before.Matches || after.Matches {
		inTransform = cmp.Or(readsLostField(c.transformReads, t), after.Error)
	}
	return inFilter, inTransform
}

func readsLostField(reads version.Reads, t TypeChange) string {
	if path := reads.LostField(t.Fields); path != "" {
		return "it reads " + path + ", which would be gone"
	}
	return ""
}

// otherDecision takes it that a filter which was edited to let more through is meant to.
func (c *moveCheck) otherDecision(before, after Preview) string {
	switch {
	case before.Matches && !after.Matches:
		return "it lets the example through now, and would not any more"
	case !before.Matches && after.Matches && before.FilterError == "" && c.moved.filter == c.saved.filter:
		return "it holds the example back now, and would not any more"
	}
	return ""
}
