// Package fanout turns each event into one delivery for each subscribed endpoint. This is called expanding the event.
//
// Each tenant has budgets, so that its load cannot delay other tenants. Events beyond them are moved to the overflow topic, and
// expanded from there only as fast as the senders take the deliveries.
//
// # The path of a record
//
//  1. fanout.go polls the events topic and the sources' topics.
//  2. accept.go parses the record into an event, or rejects it as a dead letter. arrival.go chooses the time in its ids.
//  3. route.go checks the tenant's budgets (budget.go), and chooses between the direct path and overflow.
//  4. expand.go runs the endpoints' filters and creates the deliveries.
//  5. output.go writes the deliveries, then the log entry, and then lets the record's offset be committed.
//
// # Sources
//
//  1. sources.go finds each source's topics (source_topics.go), and fixes where they are read from (source_start.go,
//     source_multiple.go). source_positions.go keeps that up to date.
//  2. source_worker.go runs steps 2 and 3 above for one partition, apart from the polling goroutine. source_republished.go
//     prepares a source's dead letters for it.
//  3. source_schemas.go makes a partition wait for a schema, and source_problems.go shows why a source waits.
//
// # The path through overflow
//
//  1. overflow.go writes the event (overflow_record.go) to the least loaded overflow partition (overflow_partitions.go). The
//     tenant's later events follow it, until overflow_return.go finds that all are expanded.
//  2. overflow_worker.go reads it back, and runs steps 4 and 5 above for a few endpoints at a time.
//  3. pacer.go stops the worker from getting far ahead of the senders, whose commits sender_progress.go polls.
//
// # Events for several tenants
//
// shared.go makes a copy for each tenant, which takes the paths above. A broadcast, and a long list that is over its budget, go to
// overflow whole, and the worker makes the copies. overflow_cursor.go is its position among them.
//
// # Order
//
// ordered.go routes the events of tenants that have an ordered endpoint, so that none overtakes another. overflow_groups.go is what it
// passes on to a partition's next owner. Those tenants get their copies of broadcasts and long lists apart from the others
// (shared_ordered.go, deferred_copies.go), and audience.go leaves them out of a broadcast's overflow record.
//
// docs/develop/fan-out.md has the design and limits.
package fanout
