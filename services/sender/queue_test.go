package sender

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

const plenty = 1 << 30

func parkedJobs(offset int64, count, size int) []job {
	jobs := make([]job, count)
	for i := range jobs {
		d := &hookferryv1.Delivery{Event: &hookferryv1.Event{Data: make([]byte, size)}}
		jobs[i] = job{delivery: d, offset: offset + int64(i), since: time.Now(), size: size}
	}
	return jobs
}

func newJob(offset int64) job {
	j := parkedJobs(offset, 1, 10)[0]
	j.task = &consumer.Task{Record: &kgo.Record{Offset: offset}}
	return j
}

// queueIn returns a queue in the given state, to which one job with offset 0 was pushed.
func queueIn(state queueState) *queue {
	q := &queue{backlog: &backlogOps{}}
	q.push(newJob(0))
	for _, step := range []func(){q.spill, func() { q.noteWritten(newJob(0)) }, q.close}[:state] {
		step()
	}
	return q
}

func TestQueueTransitions(t *testing.T) {
	t.Parallel()
	push := func(q *queue) { q.push(newJob(1)) }
	readAll := func(q *queue) { q.noteRead(parkedJobs(0, 1, 10), true, plenty) }
	for name, c := range map[string]struct {
		from, to queueState
		step     func(*queue)
	}{
		"a job joins those in memory":       {inMemory, inMemory, push},
		"a slow lane spills":                {inMemory, spilling, (*queue).spill},
		"an earlier owner's rows are found": {inMemory, draining, func(q *queue) { q.noteRowCount(3) }},
		"no rows are found":                 {inMemory, inMemory, func(q *queue) { q.noteRowCount(0) }},
		"a job follows those that spill":    {spilling, spilling, push},
		"a row is written":                  {spilling, draining, func(q *queue) { q.noteWritten(newJob(0)) }},
		"a job follows the rows":            {draining, draining, push},
		"some rows are read":                {draining, draining, func(q *queue) { q.noteRead(parkedJobs(0, 1, 10), false, plenty) }},
		"the last rows do not fit":          {draining, draining, func(q *queue) { q.noteRead(parkedJobs(0, 2, 10), true, 0) }},
		"the last row is read":              {draining, inMemory, readAll},
		"it is read as another is written":  {draining, spilling, func(q *queue) { push(q); readAll(q) }},
		"rows that were read are dropped":   {draining, draining, func(q *queue) { q.noteRead(parkedJobs(0, 2, 10), true, plenty); q.dropPrefetched() }},
		"the partition goes":                {spilling, closed, (*queue).close},
		"late results change nothing":       {closed, closed, func(q *queue) { push(q); q.noteWritten(newJob(1)); q.noteRowCount(3); readAll(q) }},
	} {
		q := queueIn(c.from)
		require.Equal(t, c.from, q.state, name)
		c.step(q)
		assert.Equal(t, c.to, q.state, name)
		assert.Equal(t, c.to != closed, q.hasJobs(), name)
	}
}

func TestAQueueHandsOutEachJobOnceAndInOrder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		ops := &backlogOps{}
		q := &queue{backlog: ops}
		var rows []int64
		var pushed, popped int64
		write := func() {
			for _, j := range ops.toPark {
				rows = append(rows, j.offset)
				q.noteWritten(j)
			}
			ops.toPark = nil
			slices.Sort(rows)
		}
		read := func(limit, room int) {
			if len(ops.toRead) == 0 {
				return
			}
			// The backlog worker writes before it reads.
			write()
			var jobs []job
			for _, offset := range rows {
				if offset >= q.cursor && len(jobs) < limit {
					jobs = append(jobs, parkedJobs(offset, 1, 10)...)
				}
			}
			ops.toRead = nil
			q.noteRead(jobs, len(jobs) < limit, room)
		}
		pop := func() {
			if len(q.jobs) > 0 {
				j := q.take(1)[0]
				require.Equal(t, popped, j.offset)
				popped, rows = popped+1, slices.DeleteFunc(rows, func(offset int64) bool { return offset == j.offset })
				q.noteDeleted(j)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"push":            func(*rapid.T) { q.push(newJob(pushed)); pushed++ },
			"spill":           func(*rapid.T) { q.spill() },
			"drop prefetched": func(*rapid.T) { q.dropPrefetched() },
			"write":           func(*rapid.T) { write() },
			"sweep":           func(*rapid.T) { q.noteRowCount(int64(len(rows))) },
			"ask":             func(*rapid.T) { q.askToRead(laneKey{}) },
			"read": func(t *rapid.T) {
				read(rapid.IntRange(1, 4).Draw(t, "limit"), rapid.IntRange(0, 4).Draw(t, "room")*jobOverhead)
			},
			"pop": func(*rapid.T) { pop() },
			"pop and give back": func(*rapid.T) {
				if len(q.jobs) > 0 {
					q.pushFront(q.take(1)[0])
				}
			},
			"": func(t *rapid.T) { require.True(t, q.hasJobs() || popped == pushed, "jobs are forgotten") },
		})
		for range pushed + 2 {
			write()
			q.askToRead(laneKey{})
			read(2, plenty)
			pop()
		}
		require.Equal(t, pushed, popped)
		require.False(t, q.hasJobs())
		require.Zero(t, ops.prefetched+ops.draining+len(q.loaded))
	})
}
