// Package examples runs the programs in examples/ against the built binary. The tests have the
// build tag examples, and need Java, Python and Node.js; make test-examples runs them.
package examples
