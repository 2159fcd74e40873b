package fanout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// reminderInterval is the time between warnings about the same problem.
	reminderInterval = 5 * time.Minute
	// reportInterval is the time between writes of the problems to the database, where the status reads them.
	reportInterval = 2 * time.Second
)

var (
	sourceUnreadable = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "hookferry_source_unreadable",
		Help: "1 while a source should have started and cannot, as when its topic is missing or its pattern matches none. It shows no lag meanwhile.",
	}, []string{"topic"})
	sourceWaitingForRegistry = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "hookferry_source_waiting_for_registry",
		Help: "1 while a source waits for a schema, because the schema registry is down or refuses the request.",
	}, []string{"source"})
)

// problemKinds says how each reason is shown.
var problemKinds = map[string]struct {
	gauge          *prometheus.GaugeVec
	label, warning string
}{
	controldb.SourceUnreadable:         {sourceUnreadable, "topic", "a source is not read yet; waiting"},
	controldb.SourceWaitingForRegistry: {sourceWaitingForRegistry, "source", "a source waits for the schema registry"},
}

// sourceProblems shows why sources wait: in metrics, in the log and in the status. It is safe for concurrent use.
type sourceProblems struct {
	log *slog.Logger
	// changed wakes report.
	changed chan struct{}

	mu      sync.Mutex
	current map[problemKey]problem
}

type problemKey struct{ reason, source string }

type problem struct {
	controldb.SourceProblem
	warnedAt time.Time
}

func newSourceProblems(log *slog.Logger) *sourceProblems {
	return &sourceProblems{log: log, changed: make(chan struct{}, 1), current: map[problemKey]problem{}}
}

// set notes the latest cause of a problem. A nil cause ends it.
func (p *sourceProblems) set(reason, source string, cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	kind, key := problemKinds[reason], problemKey{reason, source}
	known, begun := p.current[key]
	if begun != (cause != nil) {
		background.Signal(p.changed)
	}
	if cause == nil {
		kind.gauge.WithLabelValues(source).Set(0)
		delete(p.current, key)
		return
	}
	if !begun {
		known.SourceProblem = controldb.SourceProblem{Source: source, Reason: reason, Since: time.Now()}
	}
	if known.Cause = cause.Error(); time.Since(known.warnedAt) > reminderInterval {
		p.log.Warn(kind.warning, kind.label, source, "cause", cause)
		known.warnedAt = time.Now()
	}
	kind.gauge.WithLabelValues(source).Set(1)
	p.current[key] = known
}

// noteProblems says of each topic or pattern in the config file why it is not read, or not all of it.
func (s *sourceStarter) noteProblems(searchErr error) {
	causes, found := map[string]error{}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(s.topics)) {
		topic := s.topics[name]
		for _, origin := range s.reader.OriginsOf(name) {
			selector := origin.Source.Selector()
			found[selector] = found[selector] || topic.readable || topic.err != nil
			if causes[selector] == nil && topic.err != nil && !errors.Is(topic.err, errNotYet) {
				causes[selector] = fmt.Errorf("%s: %w", name, topic.err)
			}
		}
	}
	for _, each := range s.Sources {
		if !found[each.Selector()] && !time.Now().Before(each.Start.Time) {
			causes[each.Selector()] = cmp.Or(searchErr, errNoMatch)
		}
	}
	for _, each := range s.Sources {
		s.problems.set(controldb.SourceUnreadable, each.Selector(), causes[each.Selector()])
	}
}

// report keeps the database up to date until ctx ends. It sleeps while there is no problem.
func (p *sourceProblems) report(ctx context.Context, to *controldb.Sources) {
	var reported map[problemKey]problem
	for (len(reported) > 0 || background.Await(ctx, p.changed)) && ctx.Err() == nil {
		p.mu.Lock()
		current := maps.Clone(p.current)
		p.mu.Unlock()
		if err := writeProblems(ctx, to, reported, current); err != nil && ctx.Err() == nil {
			p.log.Warn("cannot save why sources wait", "error", err)
		}
		reported = current
		background.Sleep(ctx, reportInterval)
	}
}

func writeProblems(ctx context.Context, to *controldb.Sources, before, now map[problemKey]problem) (err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	for key, ended := range before {
		if _, lasts := now[key]; !lasts {
			err = errors.Join(err, to.ClearProblem(ctx, ended.SourceProblem))
		}
	}
	for _, lasting := range now {
		err = errors.Join(err, to.ReportProblem(ctx, lasting.SourceProblem, time.Now()))
	}
	return err
}
