//go:build linux

package bench

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// profile starts a CPU profile of every process, if -profiles asks for it.
// The function that it returns saves those, and the heaps.
func (s *testbed) profile() (save func()) {
	s.b.Helper()
	if *profileDir == "" {
		return func() {}
	}
	require.NoError(s.b, os.MkdirAll(*profileDir, 0o755))
	scenario := strings.ReplaceAll(strings.TrimPrefix(s.b.Name(), "Benchmark"), "/", "-") + s.scenario
	var running []*net.TCPConn
	for _, p := range s.Processes {
		running = append(running, s.requestProfile(p, "profile?seconds=3600"))
	}
	return func() {
		for i, p := range s.Processes {
			stem := filepath.Join(*profileDir, scenario+"."+service(p))
			// How long a scenario takes is not known beforehand. Closing one
			// direction ends the profile early, and leaves the other for the response.
			require.NoError(s.b, running[i].CloseWrite())
			s.saveProfile(running[i], stem+".cpu.pprof")
			s.saveProfile(s.requestProfile(p, "heap"), stem+".heap.pprof")
		}
	}
}

func (s *testbed) requestProfile(p *rig.Process, which string) *net.TCPConn {
	s.b.Helper()
	conn, err := new(net.Dialer).DialContext(s.b.Context(), "tcp", strings.TrimPrefix(p.Ops, "http://"))
	require.NoError(s.b, err)
	_, err = fmt.Fprintf(conn, "GET /debug/pprof/%s HTTP/1.1\r\nHost: localhost\r\n\r\n", which)
	require.NoError(s.b, err)
	return conn.(*net.TCPConn)
}

func (s *testbed) saveProfile(conn net.Conn, path string) {
	s.b.Helper()
	defer conn.Close()
	require.NoError(s.b, conn.SetDeadline(time.Now().Add(rig.Timeout)))
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(s.b, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(s.b, err)
	require.Equal(s.b, http.StatusOK, response.StatusCode, "%s", content)
	require.NoError(s.b, os.WriteFile(path, content, 0o644))
}
