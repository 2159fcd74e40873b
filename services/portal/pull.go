package portal

// exampleReceiver is where the command forwards to, until the partner changes it.
const exampleReceiver = "http://localhost:3000"

// revealPullToken handles a POST for the same reasons as revealSecret.
func revealPullToken(req *request) error {
	token, err := req.Control.Endpoints.PullToken(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	return req.showOverview("endpoint", req.viewer().Overview, token)
}

func rotatePullToken(req *request) error {
	if _, err := req.Control.Endpoints.RotatePullToken(req.ctx, req.link.Tenant, req.id()); err != nil {
		return err
	}
	return req.redirect("/endpoints/" + req.id() + "?done=token-rotated")
}

// ListenCommand brings the endpoint's events to a receiver on the partner's own machine.
func (p endpointPage) ListenCommand() string {
	return "hookferry listen --pull " + shellQuote(p.Endpoint.PullURL) + " --token " + p.tokenArgument() + " --forward-to " + exampleReceiver
}

// ReceiveCommand and AckCommand are for a partner who does not have hookferry.
func (p endpointPage) ReceiveCommand() string { return p.pullByCurl("/receive", `{"wait": "20s"}`) }
func (p endpointPage) AckCommand() string     { return p.pullByCurl("/ack", `{"receipts": ["RECEIPT"]}`) }

func (p endpointPage) pullByCurl(route, body string) string {
	return "curl " + shellQuote(p.Endpoint.PullURL+route) + " --oauth2-bearer " + p.tokenArgument() + " --data " + shellQuote(body)
}

func (p endpointPage) tokenArgument() string {
	if p.PullToken == "" {
		return "••••••••"
	}
	return shellQuote(p.PullToken)
}
