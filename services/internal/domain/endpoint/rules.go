package endpoint

// ByRules reports whether the endpoint's profile disabled it, and no person.
func (r DisabledReason) ByRules() bool { return r == TooManyFailures || r == DisablingStatus }
