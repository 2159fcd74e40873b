// Package chaos is the chaos test. It publishes numbered events while it injects faults, and then
// compares the acknowledged events with what the receivers got and with the delivery log. It needs
// Linux and the build tag chaos; docs/evaluate/reliability.md says how to run it.
package chaos
