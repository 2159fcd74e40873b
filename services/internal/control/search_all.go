package control

// Search finds events, dead letters, tenants and endpoints.
type Search struct{}

func newSearch(Config, *Operations) *Search { return &Search{} }
