// Package sdk keeps the generated code in sdk/ current, installs each SDK as the docs say, and runs its tests and the docs' samples
// against the built binary. The tests have the build tag sdk, and need npm and Python; make test-sdk runs them.
package sdk
