// Package examples runs the programs in examples/, and the commands and code in the docs, against the built binary.
// The tests have the build tag examples, and need sh, curl, Java, Python and Node.js; make test-examples runs them.
package examples
