package sender

import (
	"sync"
	"time"
)

// admission is what an endpoint allows its lane just now.
type admission struct {
	concurrency int
	notBefore   time.Time
}

// lanes keeps a queue for each endpoint, so that a slow one holds only its own slots.
type lanes struct {
	admit func(endpointID string) admission
	work  func(job)

	workers sync.WaitGroup

	mu sync.Mutex
	// byEndpoint has only the lanes with a queue or a worker.
	byEndpoint map[string]*lane
}

type lane struct {
	endpointID string
	queue      []job
	workers    int
}

func newLanes(admit func(endpointID string) admission, work func(job)) *lanes {
	return &lanes{admit: admit, work: work, byEndpoint: map[string]*lane{}}
}

// add queues the jobs and starts as many as their endpoints allow. It does not block.
func (ls *lanes) add(jobs []job) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, j := range jobs {
		id := j.delivery.GetEndpointId()
		l := ls.byEndpoint[id]
		if l == nil {
			l = &lane{endpointID: id}
			ls.byEndpoint[id] = l
		}
		l.queue = append(l.queue, j)
		ls.dispatch(l)
	}
}

// dispatchAll starts what has become allowed since: a hold ended, or a limit rose.
func (ls *lanes) dispatchAll() {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.byEndpoint {
		ls.dispatch(l)
	}
}

func (ls *lanes) queuedEndpoints() []string {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	var endpointIDs []string
	for id, l := range ls.byEndpoint {
		if len(l.queue) > 0 {
			endpointIDs = append(endpointIDs, id)
		}
	}
	return endpointIDs
}

// wait returns when no job is being worked on.
func (ls *lanes) wait() { ls.workers.Wait() }

func (ls *lanes) dispatch(l *lane) {
	for {
		j, ok := ls.take(l)
		if !ok {
			return
		}
		ls.workers.Go(func() {
			for ; ok; j, ok = ls.exchange(l) {
				ls.work(j)
			}
		})
	}
}

// exchange gives back a worker's slot, and takes the next job if there is one for it.
func (ls *lanes) exchange(l *lane) (job, bool) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l.workers--
	return ls.take(l)
}

// take returns the next job and occupies a slot, if the endpoint allows one more.
func (ls *lanes) take(l *lane) (job, bool) {
	for len(l.queue) > 0 && l.queue[0].Context().Err() != nil {
		l.pop()
	}
	if len(l.queue) == 0 {
		if l.workers == 0 {
			delete(ls.byEndpoint, l.endpointID)
		}
		return job{}, false
	}
	if allowed := ls.admit(l.endpointID); l.workers >= allowed.concurrency || time.Now().Before(allowed.notBefore) {
		return job{}, false
	}
	l.workers++
	return l.pop(), true
}

func (l *lane) pop() job {
	head := l.queue[0]
	l.queue[0], l.queue = job{}, l.queue[1:]
	return head
}
