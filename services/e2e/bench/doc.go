// Package bench measures the built binary against its performance targets, and
// prints one Markdown table. It fails if a delivery is lost, never on speed.
//
//	go test ./services/e2e/bench -run '^$' -bench . -benchtime 1x
//
// That measures one dev process. With -tags integration, under .ci/with-services,
// it measures five serve processes on Apache Kafka, Redis and PostgreSQL.
// It reads /proc, so it needs Linux. Add -args -h for its own flags.
package bench
