package clickhouse_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

func open(t *testing.T, url func() string, files tlsdial.Files) *clickhouse.Client {
	t.Helper()
	client, err := clickhouse.Open(url, files)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return client
}

// mock returns a client, with the password "secret", of a server that the test plays.
func mock(t *testing.T, handle http.HandlerFunc) *clickhouse.Client {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return open(t, func() string { return strings.Replace(server.URL, "//", "//me:secret@", 1) + "/db" }, tlsdial.Files{})
}

func texts(ctx context.Context, client *clickhouse.Client) ([]string, error) {
	return clickhouse.QueryAll(ctx, client, (*clickhouse.Row).Text, "SELECT name FROM pets", nil)
}

func TestABadURLIsExplainedButNotQuoted(t *testing.T) {
	for url, want := range map[string]string{
		"clickhouse://me:secret@127.0.0.1:9000/db":          "HTTP interface",
		"https://me:secret@127.0.0.1":                       "name a database",
		"https://me:secret@127.0.0.1/a%60b":                 "name a database",
		"https://me:sec ret%zzsecret@127.0.0.1/db":          "percent-encode",
		"https://me:12/secret@127.0.0.1/db":                 "percent-encode",
		"https://127.0.0.1/db?password=secret":              "no options but",
		"https://me:secret@127.0.0.1/db?cluster=a%60":       "the cluster",
		"http://me:secret@127.0.0.1/db?tls_server_name=abc": "must begin with https",
	} {
		_, err := clickhouse.Open(func() string { return url }, tlsdial.Files{})
		require.ErrorContains(t, err, want, url)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestFailuresAreErrorsWhateverTheirStatus(t *testing.T) {
	const exception = "Code: 241. DB::Exception: Memory limit exceeded: while executing 'FUNCTION match(body, secret)'. (MEMORY_LIMIT_EXCEEDED) (version 24.8.1.1)\n"
	const shortened = "ClickHouse error 241: Memory limit exceeded: … (MEMORY_LIMIT_EXCEEDED) (version 24.8.1.1)"
	for name, c := range map[string]struct {
		handle http.HandlerFunc
		want   string
	}{
		"before the rows": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-ClickHouse-Exception-Code", "241")
			http.Error(w, exception, http.StatusInternalServerError)
		}, shortened},
		"after some rows": {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "\x03Rex"+exception) }, shortened},
		"a response that breaks off between rows": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "8")
			_, _ = io.WriteString(w, "\x03Rex")
		}, "unexpected EOF"},
		"a proxy":    {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "secret", http.StatusBadGateway) }, "HTTP status 502"},
		"a redirect": {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/other", http.StatusFound) }, "HTTP status 302"},
	} {
		t.Run(name, func(t *testing.T) {
			client := mock(t, c.handle)
			rows, err := texts(t.Context(), client)
			assert.Empty(t, rows)
			for _, err := range []error{err, client.Insert(t.Context(), "pets", clickhouse.Batch{0})} {
				require.ErrorIs(t, err, clickhouse.ErrUnavailable)
				require.ErrorContains(t, err, c.want)
				assert.NotContains(t, err.Error(), "secret")
			}
		})
	}
}

func TestAnInsertWaitsForItsTurnAtTheQuorum(t *testing.T) {
	var requests atomic.Int32
	client := mock(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, []string{"rows", "auto", "0"}, []string{string(body), r.URL.Query().Get("insert_quorum"), r.URL.Query().Get("async_insert")})
		if requests.Add(1) < 3 {
			w.Header().Set("X-ClickHouse-Exception-Code", "286")
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	require.NoError(t, client.Insert(t.Context(), "pets", clickhouse.Batch("rows")))
	assert.EqualValues(t, 3, requests.Load())
}

func TestAnOldServerIsOfferedANewSettingOnce(t *testing.T) {
	var refusals atomic.Int32
	client := mock(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("use_skip_indexes_on_data_read") {
			refusals.Add(1)
			w.Header().Set("X-ClickHouse-Exception-Code", "115")
			w.WriteHeader(http.StatusNotFound)
		}
	})
	for range 2 {
		require.NoError(t, client.Ping(t.Context()))
	}
	assert.EqualValues(t, 1, refusals.Load())
}

func TestSlowReadsHoldUpNeitherDeliveriesNorOtherTenantsAndEndWithTheirContext(t *testing.T) {
	var hanging atomic.Int32
	client := mock(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.FormValue("query") == "SELECT slowly" {
			assert.Equal(t, "2", r.URL.Query().Get("readonly"))
			assert.NotEqual(t, "0", r.URL.Query().Get("max_execution_time"))
			_, _ = io.Copy(io.Discard, r.Body)
			hanging.Add(1)
			<-r.Context().Done()
			hanging.Add(-1)
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	var readers sync.WaitGroup
	hang := func(tenant string, total int) {
		for range 10 {
			readers.Go(func() {
				assert.ErrorIs(t, client.Query(storage.WithWorkload(ctx, storage.Reads, tenant), "SELECT slowly", nil, nil), context.Canceled)
			})
		}
		assert.Eventually(t, func() bool { return int(hanging.Load()) == total }, time.Minute, time.Millisecond)
	}
	hang("acme", storage.Reads.Limits().PerTenant)
	_, ofOtherTenant := texts(storage.WithWorkload(ctx, storage.Reads, "globex"), client)
	hang("initech", storage.Reads.Limits().Connections)
	_, ofDeliveries := texts(ctx, client)
	cancel()
	readers.Wait()
	require.NoError(t, ofOtherTenant)
	require.NoError(t, ofDeliveries)
	require.Eventually(t, func() bool { return hanging.Load() == 0 }, time.Minute, time.Millisecond)
}

func TestItLogsInByCertificateOrByTheCurrentPassword(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	served, own := authority.Issue(t, "server"), authority.Issue(t, "me")
	pair, err := tls.LoadX509KeyPair(served.Cert, served.Key)
	require.NoError(t, err)
	ca, err := os.ReadFile(served.CA)
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		var login clickhouse.Batch
		login.Text(password + r.Header.Get("X-ClickHouse-User") + r.Header.Get("X-ClickHouse-SSL-Certificate-Auth"))
		_, _ = w.Write(login)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	server.TLS.ClientCAs.AppendCertsFromPEM(ca)
	server.StartTLS()
	defer server.Close()

	login := "me"
	url := func() string {
		return strings.Replace(server.URL, "//", "//"+login+"@", 1) + "/db"
	}
	client := open(t, url, own)
	for _, each := range [][2]string{{"me", "meon"}, {"me:old", "old"}, {"me:n%2Fw", "n/w"}} {
		login = each[0]
		got, err := texts(t.Context(), client)
		require.NoError(t, err)
		assert.Equal(t, each[1:], got)
	}
	_, err = texts(t.Context(), open(t, url, tlsdial.Files{}))
	require.ErrorContains(t, err, "certificate")
	_, err = texts(t.Context(), open(t, func() string { return url() + "?tls_server_name=another" }, own))
	require.ErrorContains(t, err, "another")
}
