package rig

import (
	"net/http"
	"strings"
	"time"
)

// Recovery is a job that replays what an endpoint missed.
type Recovery struct {
	ID         string     `json:"id"`
	Status     string     `json:"status"`
	Reason     string     `json:"reason"`
	Rate       int        `json:"rate"`
	DryRun     bool       `json:"dry_run"`
	Total      int        `json:"total"`
	Replayed   int        `json:"replayed"`
	CreatedAt  time.Time  `json:"created_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

// SinceStart is a JSON member that makes a recovery cover the whole log.
const SinceStart = `"since": "2020-01-01T00:00:00Z"`

// Recover starts a recovery. members are the JSON members of the request.
func (t *Tenant) Recover(endpointID string, members ...string) Recovery {
	t.tb.Helper()
	return Decode[Recovery](t.tb, t.Call("POST /endpoints/"+endpointID+"/recover", "{"+strings.Join(members, ", ")+"}"), http.StatusAccepted)
}

// Recovery reads a job.
func (t *Tenant) Recovery(id string) Recovery {
	t.tb.Helper()
	return Decode[Recovery](t.tb, t.Call("GET /recoveries/"+id, ""), http.StatusOK)
}

// AwaitReplayed waits until a job has replayed at least count deliveries.
func (t *Tenant) AwaitReplayed(id string, count int) Recovery {
	t.tb.Helper()
	return Until(t.tb, "the recovery to get on", func() (Recovery, bool) {
		job := t.Recovery(id)
		return job, job.Replayed >= count
	})
}

// AwaitEnd waits until a job no longer runs.
func (t *Tenant) AwaitEnd(id string) Recovery {
	t.tb.Helper()
	return Until(t.tb, "the recovery to end", func() (Recovery, bool) {
		job := t.Recovery(id)
		return job, job.Status != "running"
	})
}
