package eventrule

// CheckID returns a *FieldError unless id can be an event's id.
func CheckID(id string) error { return idRule.check(id) }
