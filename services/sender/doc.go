// Package sender reads the deliveries topic and makes one attempt for each record.
//
// Many endpoints share a partition, so each gets its own lane: a queue of jobs, and a gate that says when the next may start.
// A slow endpoint then delays only its own lane.
//
// # The path of a record
//
//  1. intake.go decodes the record into a job (job.go), and scheduler.go adds it to its endpoint's lane (lane.go, queue.go).
//     duplicates.go drops a retry that is no longer needed.
//  2. gate.go decides when the lane may start a request, from the endpoint's settings and health (endpoints.go) and its grace
//     period (grace.go).
//  3. reschedule.go sets the lane's timer (timers.go), or lists it as ready (ready.go). It then waits for slots (slots.go), which
//     limit the requests of all lanes together. dispatch.go hands the job and its slots to a worker goroutine. That is called a turn.
//  4. attempt.go sends the request, and outcome.go writes the outcome to Kafka. Once Kafka has that, the offset can be committed.
//  5. attempt_health.go counts the result for or against the endpoint.
//
// # Why a delivery is parked
//
// The consumer keeps only a limited window of unfinished records in memory, so jobs that wait there for long block the whole
// partition. The sender parks them instead: it moves them to the backlog table in SQL, and commits their offsets.
//
// lane.mustPark, in parking.go, decides. It parks a lane's jobs if they would wait for over two seconds, as for a paused, slow,
// rate-limited or failing endpoint, or sooner if the window is full. queue.push then parks new jobs behind them, to keep the order.
// backlog_worker.go runs the SQL, and prefetch.go decides when to read the rows back.
//
// # Where a retry is decided
//
// sender.decide, in attempt.go, passes the result to [delivery.DecideRetry], which decides by the endpoint's profile whether and when
// to retry. sender.writeOutcome writes the retry to a delay topic, and the retrier service brings it back when it is due.
// A failure on our side (own_fault.go) is not an attempt: the job goes back to its queue.
//
// # Order, batches and pull
//
// An ordered job waits in its lane's ordered queue (order*.go). One that must wait for long, or be retried, goes to the key queue in
// SQL (keyqueue_*.go), and not to the backlog table or a delay topic. A pull endpoint's jobs all go there (pull.go). A turn can take
// several jobs as a batch (batch_*.go).
//
// docs/develop/sender.md has the state diagrams and limits, and docs/develop/ordering.md says why a crash keeps the order.
package sender
