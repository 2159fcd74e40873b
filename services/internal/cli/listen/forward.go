package listen

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// redialPause is the time between tries while the partner's server is not running.
const redialPause = 500 * time.Millisecond

// newForwarder follows no redirect, as the sender does not. It keeps no connection, because a server under development restarts often.
func newForwarder() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// forward posts an item, and returns the status. While the server cannot be dialled it keeps trying until the lease ends, so that later
// items do not overtake this one.
func (p *puller) forward(ctx context.Context, item client.PulledItem) (int, error) {
	leaseEnd := time.Now().Add(p.Lease)
	for reported := false; ; reported = true {
		status, err := p.post(ctx, item)
		if failed, ok := errors.AsType[*net.OpError](err); !ok || failed.Op != "dial" {
			return status, err
		}
		if !reported && ctx.Err() == nil {
			p.say("Cannot reach %s: %v. Is your server running? Trying again.", withoutSecrets(p.ForwardTo), err)
		}
		if !background.Sleep(ctx, redialPause) || time.Now().After(leaseEnd) {
			return 0, err
		}
	}
}

// post sends the headers and the body unchanged, so the signature still verifies.
func (p *puller) post(ctx context.Context, item client.PulledItem) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Lease, fmt.Errorf("it took longer than %s (--lease)", p.Lease))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.ForwardTo, strings.NewReader(item.Body))
	if err != nil {
		return 0, err
	}
	for name, value := range item.Headers {
		request.Header[name] = []string{value} // A receiver may be case-sensitive.
	}
	response, err := p.forwarder.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return 0, failed.Err // Without the URL.
	} else if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	return response.StatusCode, nil
}

// withoutSecrets leaves out a URL's login and query.
func withoutSecrets(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}
