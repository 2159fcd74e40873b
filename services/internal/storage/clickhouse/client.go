// Package clickhouse is a client of ClickHouse's HTTP interface. Values travel as bound parameters, and rows in the RowBinary format.
package clickhouse

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	dialTimeout = 10 * time.Second
	// idleTimeout is below the server's keep_alive_timeout, which is 10 seconds or more.
	idleTimeout = 8 * time.Second
	// maxResponseBytes is far more than any query asks for.
	maxResponseBytes = 256 << 20
	// Another projector's insert, or a replica that is fetching it, holds a request up for moments.
	quorumRetries, quorumRetryDelay = 60, 50 * time.Millisecond
)

// Client talks to one database. It is safe for concurrent use. A request may be sent twice, so every statement must be safe to repeat.
type Client struct {
	address address
	// currentURL has the password, which may have been rotated.
	currentURL     func() string
	hasCertificate bool
	pools          [storage.WorkloadCount]*http.Transport
	tenants        storage.TenantLimiter
	// oldServer is true once a server has refused a setting that is newer than 24.8.
	oldServer atomic.Bool
}

// Open validates the URL and the files. It does not connect until the first query.
func Open(currentURL func() string, files tlsdial.Files) (*Client, error) {
	a, err := parseURL(currentURL())
	if err != nil {
		return nil, err
	}
	if a.scheme != "https" && (files != tlsdial.Files{} || a.serverName != "") {
		return nil, errors.New("--clickhouse-url must begin with https for certificates to be used")
	}
	secure, err := tlsdial.New("clickhouse", files, &tls.Config{ServerName: a.serverName})
	if err != nil {
		return nil, err
	}
	c := &Client{address: a, currentURL: currentURL, hasCertificate: files.Cert != ""}
	for workload := range storage.WorkloadCount {
		c.pools[workload] = &http.Transport{
			DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, DialTLSContext: secure.DialContext,
			MaxConnsPerHost: workload.Limits().Connections, MaxIdleConnsPerHost: workload.Limits().Connections,
			IdleConnTimeout: idleTimeout, DisableCompression: true,
		}
	}
	return c, nil
}

// Close closes the idle connections.
func (c *Client) Close() error {
	for _, pool := range c.pools {
		pool.CloseIdleConnections()
	}
	return nil
}

// Query calls scan for each row of a result.
func (c *Client) Query(ctx context.Context, query string, args Arguments, scan func(*Row)) error {
	return c.query(ctx, c.address.database, query, args, scan)
}

func (c *Client) query(ctx context.Context, database, query string, args Arguments, scan func(*Row)) error {
	body, err := c.send(ctx, asForm(database, readSettings(ctx, c.oldServer.Load()), query, args))
	if HasCode(err, unknownSetting) {
		c.oldServer.Store(true)
		body, err = c.send(ctx, asForm(database, readSettings(ctx, true), query, args))
	}
	if err != nil {
		return err
	}
	row := Row{rest: body}
	for len(row.rest) > 0 && row.err == nil {
		scan(&row)
	}
	if row.err != nil {
		// A server that had begun to respond appends its exception to the rows.
		return cmp.Or(exceptionIn(body), row.err)
	}
	return nil
}

// QueryAll returns what scan makes of each row.
func QueryAll[T any](ctx context.Context, c *Client, scan func(*Row) T, query string, args Arguments) ([]T, error) {
	var all []T
	if err := c.Query(ctx, query, args, func(row *Row) { all = append(all, scan(row)) }); err != nil {
		return nil, err
	}
	return all, nil
}

// QueryOne returns the first row, or storage.ErrNotFound.
func QueryOne[T any](ctx context.Context, c *Client, scan func(*Row) T, query string, args Arguments) (first T, _ error) {
	all, err := QueryAll(ctx, c, scan, query, args)
	if len(all) == 0 {
		return first, cmp.Or(err, storage.ErrNotFound)
	}
	return all[0], nil
}

// Exec runs a statement that changes something.
func (c *Client) Exec(ctx context.Context, statement string, args Arguments) error {
	return c.write(ctx, asForm(c.address.database, writeSettings(ctx), statement, args))
}

// Insert writes rows. into is a table and its columns, such as "pets (name, age)".
func (c *Client) Insert(ctx context.Context, into string, rows Batch) error {
	if len(rows) == 0 {
		return nil
	}
	settings := writeSettings(ctx)
	settings.Set("database", c.address.database)
	// More threads would only add wake-ups to a small insert.
	settings.Set("max_threads", "1")
	settings.Set("query", "INSERT INTO "+into+" FORMAT RowBinary")
	return c.write(ctx, request{settings, "application/octet-stream", rows})
}

func (c *Client) write(ctx context.Context, r request) error {
	body, err := c.send(ctx, r)
	return cmp.Or(err, exceptionIn(body))
}

type request struct {
	settings    url.Values
	contentType string
	body        []byte
}

// asForm puts the query and its parameters in the body, since proxies limit and log URLs. The server reads settings only from the URL.
func asForm(database string, settings url.Values, query string, args Arguments) request {
	settings.Set("database", database)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to a buffer cannot fail.
	_ = form.WriteField("query", query)
	for i, value := range args {
		_ = form.WriteField("param_p"+strconv.Itoa(i+1), value)
	}
	_ = form.Close()
	return request{settings, form.FormDataContentType(), body.Bytes()}
}

func (c *Client) send(ctx context.Context, r request) ([]byte, error) {
	caller := storage.CallerOf(ctx)
	if share := caller.Workload.Limits().PerTenant; share > 0 {
		release, err := c.tenants.Acquire(ctx, caller, share)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	for retries := 0; ; retries++ {
		body, err := c.roundTrip(ctx, c.pools[caller.Workload], r)
		if HasCode(err, quorumUnderWay, replicaLags) && retries < quorumRetries && background.Sleep(ctx, quorumRetryDelay) {
			continue
		}
		if err != nil && ctx.Err() != nil {
			return nil, fmt.Errorf("wait for ClickHouse: %w", ctx.Err())
		}
		return body, err
	}
}

// roundTrip uses no http.Client, which would take the password along a redirect, and quote the URL in its errors.
func (c *Client) roundTrip(ctx context.Context, pool *http.Transport, r request) ([]byte, error) {
	target := url.URL{Scheme: c.address.scheme, Host: c.address.host, Path: "/", RawQuery: r.settings.Encode()}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, errURL
	}
	post.Header.Set("Content-Type", r.contentType)
	post.Header.Set("X-ClickHouse-Format", "RowBinary")
	// This is not sent. It lets the transport try again if the server has just closed an idle connection.
	post.Header["Idempotency-Key"] = nil
	c.authenticate(post)
	response, err := pool.RoundTrip(post)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	switch failure := failureOf(response, body); {
	case failure != nil:
		return nil, failure
	case err != nil:
		return nil, cmp.Or(exceptionIn(body), fmt.Errorf("%w: %w", ErrUnavailable, err))
	case len(body) > maxResponseBytes:
		return nil, fmt.Errorf("ClickHouse's response has more than %d bytes", maxResponseBytes)
	}
	return body, nil
}

func (c *Client) authenticate(post *http.Request) {
	login := c.address
	if current, err := parseURL(c.currentURL()); err == nil {
		login = current
	}
	if c.hasCertificate && login.password == "" {
		post.Header.Set("X-ClickHouse-User", login.user)
		post.Header.Set("X-ClickHouse-SSL-Certificate-Auth", "on")
		return
	}
	post.SetBasicAuth(login.user, login.password)
}
