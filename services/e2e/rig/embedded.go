//go:build !integration

package rig

import "testing"

// Stack names what the system runs on.
const Stack = "dev"

func commands(tb testing.TB) [][]string {
	tb.Helper()
	return [][]string{{"dev", "--data-dir=" + tb.TempDir(), "--kafka-listen=127.0.0.1:0"}}
}
