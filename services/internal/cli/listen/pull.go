package listen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

const (
	// pullWait is below the idle timeout of common proxies.
	pullWait = 20 * time.Second
	// callTimeout is how long a call may take beyond its wait. It ends one whose connection died, as when a laptop sleeps.
	callTimeout = 30 * time.Second
	// ackGrace lets the acknowledgement of a handled item finish after Ctrl-C.
	ackGrace = 3 * time.Second
	// emptyPause keeps a server that does not wait, such as one that is stopping, from being polled in a tight loop.
	emptyPause = 250 * time.Millisecond
)

// PullConfig says what to pull, and where it goes. Config has no Listener here.
type PullConfig struct {
	Config
	Puller *client.Puller
	// ForwardTo gets each item as a POST. If it is empty, items get the response that Config describes.
	ForwardTo string
	// Lease is also how long ForwardTo may take over one item.
	Lease time.Duration
	// Messages gets all that is not a request.
	Messages io.Writer
}

// Pull handles a pull endpoint's items one at a time, in the order in which they come, and acknowledges those that get a 2xx. It outlasts
// failures of the network and of either server, and returns when ctx ends or the endpoint refuses it.
func Pull(ctx context.Context, config PullConfig) error {
	p := &puller{PullConfig: config, local: &receiver{Config: config.Config}, forwarder: newForwarder()}
	// The first poll does not wait, so that a wrong token shows at once.
	for wait := time.Duration(0); ; wait = pullWait {
		if err := p.pullOnce(ctx, wait); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

type puller struct {
	PullConfig
	local     *receiver
	forwarder *http.Client
	// connected is set once a call has succeeded, which shows that the URL is right.
	connected bool
}

func (p *puller) pullOnce(ctx context.Context, wait time.Duration) error {
	var items []client.PulledItem
	err := p.call(ctx, "receive", wait, func(ctx context.Context) (err error) {
		// A second item's lease would run while the first is handled, and Ctrl-C would leave it withheld.
		items, err = p.Puller.Receive(ctx, client.ReceiveOptions{Max: 1, Wait: wait, Lease: p.Lease})
		return err
	})
	if err != nil {
		return err
	}
	if !p.connected {
		p.connected = true
		p.say("Connected. Waiting for events (stop with Ctrl-C)\n")
	}
	if len(items) > 0 {
		return p.handle(ctx, items[0])
	}
	if wait > 0 {
		background.Sleep(ctx, emptyPause)
	}
	return nil
}

func (p *puller) handle(ctx context.Context, item client.PulledItem) error {
	shown, body := &http.Request{Method: "PULL", RequestURI: "-", Header: item.Header()}, []byte(item.Body)
	result := p.local.decide(shown.Header, body, nil)
	if p.ForwardTo == "" {
		background.Sleep(ctx, p.Delay)
	} else if result.status == http.StatusOK {
		shown.Method, shown.RequestURI = http.MethodPost, withoutSecrets(p.ForwardTo)
		status, err := p.forward(ctx, item)
		if err != nil {
			if ctx.Err() == nil {
				p.say("No response from %s: %v. The event is not acknowledged, and comes again.", shown.RequestURI, err)
			}
			return nil
		}
		result.status = status
	}
	succeeded := result.status/100 == 2
	if !succeeded {
		result.note += fmt.Sprintf("; not acknowledged, so it comes again within %s", p.Lease)
	}
	if _, _ = io.WriteString(p.Out, describe(time.Now(), shown, body, result)); !succeeded {
		return nil
	}
	ctx, cancel := background.WithGrace(ctx, ackGrace)
	defer cancel()
	return p.call(ctx, "acknowledge", 0, func(ctx context.Context) error {
		_, err := p.Puller.Ack(ctx, item.Receipt)
		return err
	})
}

// call repeats try until it succeeds, or is refused for good. It reports an outage once, and its end.
func (p *puller) call(ctx context.Context, what string, wait time.Duration, try func(context.Context) error) error {
	var refusal error
	failed := false
	err := backoff.RetryAndNotify(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, wait+callTimeout)
		defer cancel()
		err := try(ctx)
		if refusal = p.refusalIn(err); refusal != nil {
			return nil
		}
		return err
	}, func(err error) {
		if !failed && ctx.Err() == nil {
			p.say("Cannot %s: %s. Trying again until it works.", what, strings.TrimPrefix(err.Error(), "hookferry: "))
		}
		failed = true
	})
	if failed && err == nil && refusal == nil && p.connected {
		p.say("Connected again.")
	}
	return errors.Join(err, refusal)
}

// refusalIn returns nil unless err would only happen again. Once the URL has worked, a 404 or the like is a proxy's during a restart.
func (p *puller) refusalIn(err error) error {
	problem, ok := errors.AsType[*client.Problem](err)
	switch {
	case !ok, problem.Status >= http.StatusInternalServerError, problem.Status == http.StatusTooManyRequests, problem.Status == http.StatusRequestTimeout:
		return nil
	case problem.Status == http.StatusUnauthorized:
		return errors.New("--token is not this endpoint's pull token, or the endpoint was deleted; copy the command from the endpoint's page again")
	case problem.Status == http.StatusUnprocessableEntity:
		return fmt.Errorf("the server refused the request: %s", terminal.Escape(problem.Detail))
	case p.connected:
		return nil
	}
	return fmt.Errorf("--pull answered with status %d; give the endpoint's pull URL exactly as its page shows it", problem.Status)
}

func (p *puller) say(format string, values ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, values...), "\n") {
		fmt.Fprintln(p.Messages, terminal.Escape(line))
	}
}
