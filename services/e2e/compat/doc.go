// Package compat checks that this version is compatible with the interfaces and the stored data of earlier releases.
//
// testdata/baseline lists what programs may rely on. Adding to the product is free,
// and make baseline records the additions. Each testdata/format-N has data that a
// release wrote, and never changes.
package compat
