// Package compat holds each version to what earlier releases offered and stored.
//
// testdata/baseline lists what programs may rely on. Adding to the product is free,
// and make baseline records the additions. Each testdata/format-N has data that a
// release wrote, and never changes.
package compat
