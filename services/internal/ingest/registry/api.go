package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/hookferry/hookferry/internal/eventrule"
)

const (
	// requestTimeout bounds one request to one server, with its token and its body.
	requestTimeout = 10 * time.Second
	// maxSchemaBytes bounds a response, and a schema together with its references.
	maxSchemaBytes = 4 << 20
	maxRedirects   = 3
	// connectionAge is how long certificates and connections are used before the files are read again.
	connectionAge  = 10 * time.Second
	maxConnections = 8
	// failureTTL is how long a server that failed is not asked for a schema that another server lacks.
	failureTTL = time.Minute
)

var errTooLarge = unusable{fmt.Errorf("it is larger than %d MiB, with its references", maxSchemaBytes>>20)}

// api makes requests to the first of the registry's servers that works.
type api struct {
	config *config
	auth   authorizer
	// timeout is requestTimeout, except in tests.
	timeout time.Duration
	// preferred is the index of the server that responded last.
	preferred atomic.Int64

	mu        sync.Mutex
	client    *http.Client
	connected time.Time
	// pauses has the refusal of each server that sent a Retry-After.
	pauses map[string]*refusal
	// failures has when each server last failed.
	failures map[string]time.Time
}

func newAPI(c *config) *api {
	return &api{config: c, auth: authorizer{config: c}, timeout: requestTimeout, pauses: map[string]*refusal{}, failures: map[string]time.Time{}}
}

// get decodes the response into result. A server that does not have the thing may be behind, so the others are asked too.
func get[T any](ctx context.Context, a *api, path string) (result T, err error) {
	servers, err := a.config.servers()
	if err != nil {
		return result, err
	}
	var failures []error
	for i, first := 0, int(a.preferred.Load()); i < len(servers); i++ {
		index := (first + i) % len(servers)
		// A replica that hangs would otherwise add its timeout to every unknown id.
		if isNotFound(serverErrors(failures)) && a.failedRecently(servers[index]) {
			continue
		}
		body, err := a.getFrom(ctx, servers[index], path)
		if err == nil && json.Unmarshal(body, &result, eventrule.JSONOptions...) != nil {
			err = errNotARegistry
		}
		if err == nil || isNotFound(err) {
			a.preferred.Store(int64(index))
		} else {
			a.markFailed(servers[index])
		}
		if err == nil || errors.Is(err, errTooLarge) {
			return result, err
		}
		failures = append(failures, fmt.Errorf("%s: %w", addressOf(servers[index]), err))
	}
	return result, serverErrors(failures)
}

func (a *api) getFrom(ctx context.Context, server *url.URL, path string) ([]byte, error) {
	if refused := a.pauseOf(server); refused != nil {
		return nil, refused
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	response, err := a.send(ctx, server, path)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("no response in time: %w", err)
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxSchemaBytes+1))
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode != http.StatusOK:
		return nil, a.refused(server, readRefusal(response, body))
	case len(body) > maxSchemaBytes && body[0] == '{':
		return nil, errTooLarge
	}
	return body, nil
}

func (a *api) send(ctx context.Context, server *url.URL, path string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, addressOf(server)+path, nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Accept", "application/vnd.schemaregistry.v1+json, application/json")
	// Without this, Confluent's registry leaves out what its old clients do not know, such as rules that encrypt a whole value.
	request.Header.Set("Confluent-Accept-Unknown-Properties", "true")
	if err := a.auth.authorize(request, server.User); err != nil {
		return nil, err
	}
	client, err := a.httpClient()
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	return response, withAdvice(withoutURL(err))
}

func (a *api) httpClient() (*http.Client, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.client != nil && time.Since(a.connected) < connectionAge {
		return a.client, nil
	}
	certificates, err := a.config.tls.Read()
	if err != nil {
		return nil, fmt.Errorf("schema_registry's ca_file, cert_file or key_file: %w", err)
	}
	a.connected = time.Now()
	a.client = &http.Client{CheckRedirect: withinServer, Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: certificates, TLSHandshakeTimeout: requestTimeout,
		MaxConnsPerHost: maxConnections, IdleConnTimeout: connectionAge, MaxResponseHeaderBytes: 64 << 10,
	}}
	return a.client, nil
}

func (a *api) refused(server *url.URL, r *refusal) error {
	if r.status == http.StatusUnauthorized {
		a.auth.forget()
	}
	if !r.until.IsZero() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.pauses[server.Host] = r
	}
	return r
}

func (a *api) pauseOf(server *url.URL) *refusal {
	a.mu.Lock()
	defer a.mu.Unlock()
	if r := a.pauses[server.Host]; r != nil && time.Now().Before(r.until) {
		return r
	}
	delete(a.pauses, server.Host)
	return nil
}

func (a *api) markFailed(server *url.URL) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.failures[server.Host] = time.Now()
}

func (a *api) failedRecently(server *url.URL) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.failures[server.Host]) < failureTTL
}

// withinServer follows no redirect that would take credentials to another host or port, or off TLS.
func withinServer(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// addressOf leaves out the credentials.
func addressOf(server *url.URL) string {
	return server.Scheme + "://" + server.Host + strings.TrimRight(server.EscapedPath(), "/")
}
