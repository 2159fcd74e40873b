package control

// Overview says what is wrong across all tenants.
type Overview struct{}

func newOverview(Config, *Operations) *Overview { return &Overview{} }
