// Package controldb stores all that is in SQL except the delivery log and the backlog: endpoints, keys, jobs and the like.
// Each kind of thing has a type of its own, so that a caller can be given only what it uses.
package controldb

import (
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Tables is all of the package's stores. Each is safe for concurrent use.
type Tables struct {
	Audit         *Audit
	Cancellations *Cancellations
	DeadLetters   *DeadLetters
	Endpoints     *Endpoints
	Erasures      *Erasures
	Incidents     *Incidents
	Keys          *Keys
	Links         *Links
	Recoveries    *Recoveries
	Repairs       *Repairs
	Sources       *Sources

	db *sqldb.DB
}

// New returns the stores in db. It runs no query.
func New(db *sqldb.DB) *Tables {
	erasures := &Erasures{db: db}
	return &Tables{
		Audit: &Audit{db}, Cancellations: &Cancellations{db}, DeadLetters: &DeadLetters{db, erasures}, Endpoints: &Endpoints{db},
		Erasures: erasures, Incidents: &Incidents{db}, Keys: &Keys{db}, Links: &Links{db}, Recoveries: &Recoveries{db},
		Repairs: &Repairs{db}, Sources: &Sources{db}, db: db,
	}
}
