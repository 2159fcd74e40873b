package console

// auditActions says in words what each action of the audit trail is.
var auditActions = map[string]string{
	"console.sign_in":  "Signed in",
	"console.sign_out": "Signed out",

	"dead_letter.correct":   "Published a corrected dead letter",
	"dead_letter.republish": "Published a dead letter again",

	"delivery.give_up": "Gave up a delivery",
	"delivery.replay":  "Replayed a delivery",
	"delivery.retry":   "Tried a delivery early",

	"endpoint.cancel_recovery":   "Cancelled a recovery",
	"endpoint.create":            "Created an endpoint",
	"endpoint.delete":            "Deleted an endpoint",
	"endpoint.disable":           "Disabled an endpoint",
	"endpoint.enable":            "Enabled an endpoint",
	"endpoint.end_overlap":       "Ended the overlap of two secrets",
	"endpoint.pause":             "Paused an endpoint",
	"endpoint.read_pull_token":   "Read a pull token",
	"endpoint.read_secret":       "Read a signing secret",
	"endpoint.recover":           "Started a recovery",
	"endpoint.resume":            "Resumed an endpoint",
	"endpoint.retry":             "Tried an endpoint's retries early",
	"endpoint.revive":            "Enabled an endpoint and started a recovery",
	"endpoint.rotate_pull_token": "Rotated a pull token",
	"endpoint.rotate_secret":     "Rotated a signing secret",
	"endpoint.suspend":           "Suspended an endpoint",
	"endpoint.test":              "Sent a test",
	"endpoint.update":            "Changed an endpoint",

	"event.copy":        "Copied an event to this tenant",
	"event.send":        "Sent an event to an endpoint that had not got it",
	"event.send_hidden": "Sent an event of a hidden type",

	"key.create": "Created an API key",
	"key.revoke": "Revoked an API key",

	"payload.remove": "Removed an event's payload",

	"portal_link.create": "Created a portal link",
	"portal_link.revoke": "Revoked portal access",

	"repair.cancel":    "Started to cancel deliveries",
	"repair.enable":    "Started to enable endpoints",
	"repair.rebuild":   "Started to rebuild the log",
	"repair.republish": "Started to publish dead letters again",
	"repair.requeue":   "Started to requeue deliveries",
	"repair.stop":      "Stopped a repair",

	"tenant.erase": "Erased the tenant",
}
