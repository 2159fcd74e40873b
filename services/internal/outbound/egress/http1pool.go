package egress

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
)

// http1Pool holds an origin's idle HTTP/1 connections, and the requests that wait for one. The socket limiter bounds it.
type http1Pool struct {
	dial func(context.Context) (*http1Client, error)

	mu sync.Mutex
	// idle has the most recently used last, so that spare connections expire.
	idle    []*http1Client
	waiting []*waiter
}

// waiter is a request that needs a connection.
type waiter struct {
	// result comes once, from whoever takes the waiter off the list.
	result chan http1Result
	// dialling says that it can count on a dial that is under way. The pool's lock guards it.
	dialling bool
}

func newWaiter() *waiter { return &waiter{result: make(chan http1Result, 1), dialling: true} }

type http1Result struct {
	client *http1Client
	err    error
}

var noTrace = new(httptrace.ClientTrace)

// roundTrip is given a waiter only if a dial has already begun for the request.
func (p *http1Pool) roundTrip(request *http.Request, r *Request, w *waiter) (*http.Response, error) {
	ctx := request.Context()
	if err := cmp.Or(context.Cause(ctx), checkRequest(request)); err != nil {
		return nil, err
	}
	trace := cmp.Or(httptrace.ContextClientTrace(ctx), noTrace)
	if trace.GetConn != nil {
		trace.GetConn(request.URL.Host)
	}
	c, err := p.take(ctx, w)
	if err != nil {
		return nil, err
	}
	return c.roundTrip(request, r, trace)
}

// take returns an idle connection. If there is none it dials, but takes any other that comes free first: a server may
// keep serving its connections while it accepts no more.
func (p *http1Pool) take(ctx context.Context, w *waiter) (*http1Client, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		c := p.idle[last]
		p.idle, c.isIdle = slices.Delete(p.idle, last, last+1), false
		p.mu.Unlock()
		return c, nil
	}
	if w == nil || !w.dialling {
		w = newWaiter()
		go p.dialFor(context.WithoutCancel(ctx), w)
	}
	p.waiting = append(p.waiting, w)
	p.mu.Unlock()

	select {
	case result := <-w.result:
		return result.client, result.err
	case <-ctx.Done():
		if !p.stopWaiting(w) {
			if result := <-w.result; result.err == nil {
				result.client.close()
			}
		}
		return nil, context.Cause(ctx)
	}
}

// dialFor outlives its request, whose lookup must go on to show whose fault a timeout was.
func (p *http1Pool) dialFor(ctx context.Context, w *waiter) {
	c, err := p.dial(ctx)
	p.endDial(w, c, err)
}

func (p *http1Pool) endDial(w *waiter, c *http1Client, err error) {
	if p.stopWaiting(w) {
		w.result <- http1Result{c, err}
	} else if err == nil {
		p.put(c)
	}
}

// stopWaiting returns false if w has been given a result, or has not begun to wait.
func (p *http1Pool) stopWaiting(w *waiter) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.dialling = false
	i := slices.Index(p.waiting, w)
	if i >= 0 {
		p.waiting = slices.Delete(p.waiting, i, i+1)
	}
	return i >= 0
}

func (p *http1Pool) put(c *http1Client) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.startWatching()
	if len(p.waiting) > 0 {
		p.waiting[0].result <- http1Result{client: c}
		p.waiting = p.waiting[1:]
	} else {
		p.idle, c.isIdle = append(p.idle, c), true
	}
}

// remove returns false if c is not idle.
func (p *http1Pool) remove(c *http1Client) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasIdle := c.isIdle
	if wasIdle {
		p.idle, c.isIdle = slices.DeleteFunc(p.idle, func(other *http1Client) bool { return other == c }), false
	}
	return wasIdle
}
