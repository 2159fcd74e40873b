// Package bench measures the built binary against its performance targets, and
// prints one Markdown table. It fails if a delivery is lost, never on speed.
//
// make bench measures one dev process, and make bench-integration five serve
// processes on Apache Kafka, Redis and PostgreSQL. It reads /proc, so it needs Linux.
package bench
