package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// IncidentStage is what was last announced of an endpoint.
type IncidentStage string

// The stages.
const (
	Healthy  IncidentStage = ""
	Failing  IncidentStage = "failing"
	Disabled IncidentStage = "disabled"
)

// IncidentState is stored as this JSON.
type IncidentState struct {
	Stage IncidentStage `json:"stage,omitzero"`
	// Epoch is the endpoint's, and ChangedAt the time, when the stage began.
	Epoch     int64     `json:"epoch,omitzero"`
	ChangedAt time.Time `json:"changed_at,omitzero"`
	// Notices counts those that were made, which gives each its own id.
	Notices int64 `json:"notices,omitzero"`

	MailOwed bool                        `json:"mail_owed,omitzero"`
	MailedAt map[IncidentStage]time.Time `json:"mailed_at,omitzero"`

	// MissedSince is noted before the first probe, because each takes a delivery out of those that were missed.
	MissedSince time.Time `json:"missed_since,omitzero"`
	Probes      int       `json:"probes,omitzero"`
	NextProbeAt time.Time `json:"next_probe_at,omitzero"`
}

// Incident is a worker's hold on one endpoint's row.
type Incident struct {
	EndpointID string
	IncidentState
	wakes int64
}

const wakeIncident = `(endpoint_id) DO UPDATE SET due_at = 1, wakes = incidents.wakes + 1`

// WakeIncidents has the endpoints looked at.
func (s *Store) WakeIncidents(ctx context.Context, endpointIDs []string) error {
	// Sorted, so that concurrent writers lock rows in the same order.
	rows := onePerKey(slices.Clone(endpointIDs), strings.Compare, nil)
	constant := func(value int64) func(string) int64 { return func(string) int64 { return value } }
	return s.insertAll(ctx, insertion{table: "incidents", count: len(rows), onConflict: wakeIncident, columns: []column{
		columnOf("endpoint_id", rows, func(id string) string { return id }),
		columnOf("state", rows, func(string) string { return "{}" }),
		columnOf("due_at", rows, constant(1)),
		columnOf("wakes", rows, constant(0)),
		columnOf("leased_until", rows, constant(0)),
	}})
}

// WakeChangedIncidents wakes the endpoints that changed after a revision, if they are disabled or have a row.
func (s *Store) WakeChangedIncidents(ctx context.Context, revision int64) error {
	changed, err := queryAll(ctx, s.reader, scanValue[string], `SELECT id FROM endpoints WHERE revision > $1
		AND (deleted_at = 0 AND disabled_reason IN ($2, $3) OR EXISTS (SELECT 1 FROM incidents WHERE endpoint_id = id))`,
		revision, string(endpoint.TooManyFailures), string(endpoint.DisablingStatus))
	if err != nil || len(changed) == 0 {
		return err
	}
	return s.WakeIncidents(ctx, changed)
}

// dueIncident is the condition that a row is due at the time $1, and that no worker holds it.
const dueIncident = `due_at > 0 AND due_at <= $1 AND leased_until < $1`

// DueIncidents lists the endpoints of up to limit rows that are due, the woken ones first.
func (s *Store) DueIncidents(ctx context.Context, now time.Time, limit int) ([]string, error) {
	return queryAll(ctx, s.reader, scanValue[string], `SELECT endpoint_id FROM incidents WHERE `+dueIncident+` ORDER BY due_at LIMIT $2`, now.UnixMilli(), limit)
}

// LeaseIncident takes a row, or returns ErrNotFound unless it is due.
func (s *Store) LeaseIncident(ctx context.Context, endpointID string, now time.Time, lease Lease) (*Incident, error) {
	scan := func(rows *sql.Rows) (*Incident, error) {
		incident, state := &Incident{EndpointID: endpointID}, []byte{}
		if err := rows.Scan(&state, &incident.wakes); err != nil {
			return nil, err
		}
		return incident, json.Unmarshal(state, &incident.IncidentState)
	}
	return queryOne(ctx, s.writer, scan, `UPDATE incidents SET worker = $2, leased_until = $3
		WHERE endpoint_id = $4 AND `+dueIncident+` RETURNING state, wakes`, now.UnixMilli(), lease.Worker, toMillis(lease.Until), endpointID)
}

// SaveIncident stores the state. It returns ErrNotFound if another worker has the row.
func (s *Store) SaveIncident(ctx context.Context, incident *Incident, worker string) error {
	return s.updateIncident(ctx, incident, worker, "")
}

// ReleaseIncident is SaveIncident at the end of a look. A zero next waits until the row is woken.
func (s *Store) ReleaseIncident(ctx context.Context, incident *Incident, worker string, next time.Time) error {
	return s.updateIncident(ctx, incident, worker,
		fmt.Sprintf(`, leased_until = 0, due_at = CASE WHEN wakes = %d THEN %d ELSE 1 END`, incident.wakes, toMillis(next)))
}

func (s *Store) updateIncident(ctx context.Context, incident *Incident, worker, more string) error {
	state, err := json.Marshal(incident.IncidentState)
	if err != nil {
		return err
	}
	_, err = queryOne(ctx, s.writer, scanValue[string], `UPDATE incidents SET state = $1`+more+`
		WHERE endpoint_id = $2 AND worker = $3 AND leased_until > 0 RETURNING worker`, string(state), incident.EndpointID, worker)
	return err
}

// DeleteIncident is for an endpoint that was deleted.
func (s *Store) DeleteIncident(ctx context.Context, endpointID string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM incidents WHERE endpoint_id = $1`, endpointID)
	return err
}

// EndpointByID finds an endpoint of any tenant, or its tombstone.
func (s *Store) EndpointByID(ctx context.Context, id string) (*endpoint.Endpoint, error) {
	return queryOne(ctx, s.reader, scanEndpoint, selectEndpoints+`WHERE id = $1`, id)
}
