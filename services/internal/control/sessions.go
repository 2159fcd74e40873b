package control

// Sessions signs staff in to the console.
type Sessions struct{}

func newSessions(Config, *Operations) *Sessions { return &Sessions{} }
