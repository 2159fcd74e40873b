package web

// What an endpoint's pages offer and say depends on who looks at them.

// Base is the path above the tenant's /endpoints.
func (e EndpointView) Base() string { return e.viewer.Base }

func (e EndpointView) ForStaff() bool { return e.viewer.Audience == Staff }

// Say picks the words for the visitor.
func (e EndpointView) Say(toPartners, toStaff string) string {
	return e.viewer.Audience.pick(toPartners, toStaff)
}

// CanControl reports whether the visitor may pause and resume the endpoint, and cancel its recovery.
func (e EndpointView) CanControl() bool { return e.viewer.Rights >= SupportRights }

// Locked reports whether the endpoint is suspended, and the visitor cannot undo that.
func (e EndpointView) Locked() bool {
	return e.Suspended() && (!e.ForStaff() || e.viewer.Rights < FullRights)
}

// CanAct reports whether the visitor may test, enable or recover the endpoint.
func (e EndpointView) CanAct() bool { return e.CanControl() && !e.Locked() }

// CanTest is false without a URL to send the test to.
func (e EndpointView) CanTest() bool { return e.CanAct() && e.CredentialsError == "" }

func (e EndpointView) CanGiveUp() bool { return e.CanAct() && e.viewer.Rights == FullRights }

// CanEdit is false for staff, because only the portal has the forms.
func (e EndpointView) CanEdit() bool { return !e.ForStaff() && e.viewer.Rights == FullRights }

func (e EndpointView) HidesLogins() bool { return e.viewer.Rights < FullRights }
