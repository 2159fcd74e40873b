package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// sendPartial sends the start of a request, and nothing more.
func sendPartial(t *testing.T, s *rig.System, start string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.API, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(rig.Timeout)))
	_, err = io.WriteString(conn, start)
	require.NoError(t, err)
	return conn
}

func requestHead(path string, size int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: api\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", path, rig.APIKey, size)
}

func readStatus(t *testing.T, conn net.Conn) int {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestHugeRequestsAreRefusedBeforeTheyAreSent(t *testing.T) {
	t.Parallel()
	s := start(t)
	for _, path := range []string{"/v1/events", "/v1/tenants/acme/endpoints", "/v1/keys"} {
		assert.Equal(t, http.StatusRequestEntityTooLarge, readStatus(t, sendPartial(t, s, requestHead(path, 1<<40))), path)
	}
	assert.Equal(t, http.StatusRequestHeaderFieldsTooLarge, readStatus(t, sendPartial(t, s, "GET / HTTP/1.1\r\nX: "+strings.Repeat("x", 30<<10))))

	undeclared := rig.NewRequest(t, s.API, "POST /v1/events", "")
	undeclared.Header.Set("Authorization", "Bearer "+rig.APIKey)
	undeclared.Body, undeclared.ContentLength = io.NopCloser(strings.NewReader(strings.Repeat(" ", 1<<20+1))), -1
	assert.Contains(t, rig.ProblemDetail(t, rig.Send(t, undeclared), http.StatusRequestEntityTooLarge), "1048576")

	deep := `{"tenant": "acme", "type": "deep", "data": ` + strings.Repeat("[", 400_000) + strings.Repeat("]", 400_000) + "}"
	assert.Contains(t, s.Call(t, "POST /v1/events", deep).Body, `"status":4`)
}

func TestSlowRequestsAreCutOffAndHoldBoundedMemory(t *testing.T) {
	t.Parallel()
	s := start(t)
	halfHead := sendPartial(t, s, "GET /openapi.json HTTP/1.1\r\n")
	var slow []net.Conn
	for range 40 {
		slow = append(slow, sendPartial(t, s, requestHead("/v1/events", 1<<20)+"{"))
	}
	statuses := map[int]int{}
	for _, conn := range slow {
		statuses[readStatus(t, conn)]++
	}
	assert.Equal(t, map[int]int{http.StatusRequestTimeout: 32, http.StatusServiceUnavailable: 8}, statuses)
	_, err := io.ReadAll(halfHead)
	require.NoError(t, err, "the server hangs up")
	s.NewTenant(t).Publish("afterwards")
}

func TestBodiesThatNobodyReadsDoNotHoldUpPublishing(t *testing.T) {
	t.Parallel()
	s := start(t)
	for range 70 {
		sendPartial(t, s, "GET /openapi.json HTTP/1.1\r\nHost: api\r\nTransfer-Encoding: chunked\r\n\r\n")
	}
	tenant := s.NewTenant(t)
	for _, id := range eventIDs(20) {
		tenant.Publish(id)
	}
}

func TestAProblemListsOnlyTheFirstInvalidFields(t *testing.T) {
	t.Parallel()
	tenant := start(t).NewTenant(t)
	response := tenant.Call("POST /endpoints", fmt.Sprintf(`{"url": %q, "event_types": [%s1]}`, unused, strings.Repeat("1,", 200_000)))
	require.Less(t, len(response.Body), 10_000)
	assert.Contains(t, rig.ProblemDetail(t, response, http.StatusUnprocessableEntity), "event_types[0]")
}
