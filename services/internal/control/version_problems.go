package control

import (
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
	lostField := func(reads version.Reads) string {
		if path := reads.LostField(t.Fields); path != "" {
			return "it reads " + path + ", which would be gone"
		}
		return ""
	}
	before, after := try(c.saved, t.Before), try(c.moved, t.After)
	switch {
	case after.FilterError != "":
		inFilter = after.FilterError
	case before.Matches && !after.Matches:
		inFilter = "it lets the example through now, and would not any more"
	case !before.Matches && after.Matches && before.FilterError == "" && c.moved.filter == c.saved.filter:
		inFilter = "it holds the example back now, and would not any more"
	default:
		inFilter = lostField(c.filterReads)
	}
	switch {
	case before.Error != "" && !before.Matches && !after.Matches:
		// The transform is not meant for this type, which the filter keeps from it.
	case after.Error != "":
		inTransform = after.Error
	default:
		inTransform = lostField(c.transformReads)
	}
	return inFilter, inTransform
}
