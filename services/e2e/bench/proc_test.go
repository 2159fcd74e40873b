//go:build linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// tick is the unit of CPU time in /proc, whatever the kernel's own is.
const tick = 10 * time.Millisecond

// Positions in /proc/PID/stat, counted from the field after the name.
const (
	parentField    = 1
	firstTimeField = 11 // utime, stime, and the same of children that have ended
)

func readStat(path string) (parent int, cpu time.Duration, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return 0, 0, err
	}
	stat := string(content)
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) < firstTimeField+4 {
		return 0, 0, fmt.Errorf("%s is too short", path)
	}
	for _, field := range fields[firstTimeField : firstTimeField+4] {
		ticks, err := strconv.Atoi(field)
		if err != nil {
			return 0, 0, err
		}
		cpu += time.Duration(ticks) * tick
	}
	parent, err = strconv.Atoi(fields[parentField])
	return parent, cpu, err
}

func processCPU(tb testing.TB, pid int) time.Duration {
	tb.Helper()
	_, cpu, err := readStat(fmt.Sprintf("/proc/%d/stat", pid))
	require.NoError(tb, err)
	return cpu
}

// cpuWithChildren adds the children's time: PostgreSQL has a process for each connection.
func cpuWithChildren(tb testing.TB, pid int) time.Duration {
	tb.Helper()
	total := processCPU(tb, pid)
	paths, err := filepath.Glob("/proc/[0-9]*/stat")
	require.NoError(tb, err)
	for _, path := range paths {
		// An error means that the process has just ended.
		if parent, cpu, err := readStat(path); err == nil && parent == pid {
			total += cpu
		}
	}
	return total
}

// compilerCPU is the time that a Java process has spent compiling itself. A broker that has run for days no longer does.
func compilerCPU(tb testing.TB, pid int) (total time.Duration) {
	tb.Helper()
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid))
	require.NoError(tb, err)
	for _, thread := range threads {
		if name, _ := os.ReadFile(thread + "/comm"); strings.Contains(string(name), " CompilerThre") {
			_, cpu, err := readStat(thread + "/stat")
			require.NoError(tb, err)
			total += cpu
		}
	}
	return total
}

// peakRSS is the most bytes that the process has had resident.
func peakRSS(tb testing.TB, pid int) int {
	tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(tb, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	_, err = fmt.Sscan(rest, &kibibytes)
	require.NoError(tb, err)
	return kibibytes << 10
}
