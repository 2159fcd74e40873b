package control

// Stories tells what became of an event.
type Stories struct{}

func newStories(Config, *Operations) *Stories { return &Stories{} }
