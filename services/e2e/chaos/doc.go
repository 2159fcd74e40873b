// Package chaos is the ledger. It publishes numbered events while it injects faults,
// and then reconciles what was acknowledged with the receivers and the log. It needs
// Linux and the build tag chaos; docs/evaluate/reliability.md says how to run it.
package chaos
