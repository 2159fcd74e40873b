package controldb

import "errors"

// LogStage says which engines have the delivery log.
type LogStage string

// A move goes from InPostgres through Joining, Copying and Mirrored to InClickHouse.
const (
	// Undecided is a database on which no replica has run. The first one chooses the engine.
	Undecided  LogStage = "new"
	InPostgres LogStage = "postgres"
	// Joining lasts while the replicas are restarted with ClickHouse's URL. Those that have it write to both engines.
	Joining LogStage = "joining"
	// Copying lasts while the older entries are copied. From here on every replica needs the URL.
	Copying LogStage = "copying"
	// Mirrored reads from ClickHouse. It still writes to both engines, so that going back loses nothing.
	Mirrored     LogStage = "mirrored"
	InClickHouse LogStage = "clickhouse"
	// Reverted is InPostgres after a move was undone. Replicas may still have the URL, and ignore it.
	Reverted LogStage = "reverted"
)

// The reasons why a replica may not run.
var (
	ErrNeedsClickHouse = errors.New("the delivery log is in ClickHouse, or on its way there: set --clickhouse-url, " +
		"or go back to PostgreSQL with hookferry log revert")
	ErrLogNotCopied = errors.New("--clickhouse-url is set, but the delivery log is in PostgreSQL: " +
		"start hookferry log copy, which says when to add the flag, or leave the flag out")
)

// WritesPostgres reports whether PostgreSQL has the whole log.
func (s LogStage) WritesPostgres() bool { return s != InClickHouse }

// WritesClickHouse reports whether the replicas that have ClickHouse's URL write there.
func (s LogStage) WritesClickHouse() bool { return s == Joining || s.NeedsClickHouse() }

// NeedsClickHouse reports whether every write must reach ClickHouse.
func (s LogStage) NeedsClickHouse() bool { return s == Copying || s.ReadsClickHouse() }

// ReadsClickHouse reports whether queries go to ClickHouse.
func (s LogStage) ReadsClickHouse() bool { return s == Mirrored || s == InClickHouse }

// Moving reports whether both engines are written.
func (s LogStage) Moving() bool { return s.WritesPostgres() && s.WritesClickHouse() }

// Admit returns an error if a replica with or without ClickHouse's URL may not start.
func (s LogStage) Admit(hasClickHouse bool) error {
	switch {
	case s.NeedsClickHouse() && !hasClickHouse:
		return ErrNeedsClickHouse
	case s == InPostgres && hasClickHouse:
		return ErrLogNotCopied
	}
	return nil
}
