package mail_test

import (
	"context"
	"net"
	"net/textproto"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/outbound/mail"
)

var content = mail.Message{To: "ops@example.com", Host: "example.com"}

// newSender returns a Sender whose server runs converse on its first connection.
func newSender(t *testing.T, converse func(*textproto.Conn)) *mail.Sender {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			converse(textproto.NewConn(conn))
		}
	}()
	sender, err := mail.Open("smtp://"+listener.Addr().String(), "webhooks@example.com")
	require.NoError(t, err)
	return sender
}

func acceptUntilData(conn *textproto.Conn) {
	_ = conn.PrintfLine("220 ready")
	for line, err := conn.ReadLine(); err == nil && !strings.HasPrefix(line, "DATA"); line, err = conn.ReadLine() {
		_ = conn.PrintfLine("250 ok")
	}
	_ = conn.PrintfLine("354 go on")
}

// hangUpAfter responds to a mail with verdict, and does not wait for QUIT.
func hangUpAfter(verdict string) func(*textproto.Conn) {
	return func(conn *textproto.Conn) {
		acceptUntilData(conn)
		_, _ = conn.ReadDotBytes()
		_ = conn.PrintfLine("%s", verdict)
	}
}

func TestOnlyTheResponseToTheMailCounts(t *testing.T) {
	require.NoError(t, newSender(t, hangUpAfter("250 queued")).Send(t.Context(), content))

	for verdict, permanent := range map[string]bool{"451 later": false, "554 never": true} {
		err := newSender(t, hangUpAfter(verdict)).Send(t.Context(), content)
		require.ErrorContains(t, err, verdict[:3])
		assert.Equal(t, permanent, mail.IsPermanent(err), verdict)
	}
}

func TestASilentServerDoesNotHoldUpAStop(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	sender := newSender(t, func(conn *textproto.Conn) {
		_ = conn.PrintfLine("220 ready")
		_, _ = conn.ReadLine()
		stop()
		<-t.Context().Done()
	})
	began := time.Now()
	require.Error(t, sender.Send(ctx, content))
	assert.Less(t, time.Since(began), mail.Timeout/2)
}

func TestAnEndpointWithoutAHostIsNamedByItsID(t *testing.T) {
	sent := make(chan string, 1)
	sender := newSender(t, func(conn *textproto.Conn) {
		acceptUntilData(conn)
		text, _ := conn.ReadDotBytes()
		sent <- string(text)
		_ = conn.PrintfLine("250 queued")
	})
	require.NoError(t, sender.Send(t.Context(), mail.Message{To: "ops@example.com", EndpointID: "ep_1"}))
	assert.Contains(t, <-sent, "Subject: Your webhook endpoint ep_1 is failing")
}
