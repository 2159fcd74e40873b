package redis

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// The libraries' own messages can quote the password.
var (
	errServerURL   = errors.New("--redis-url must be like redis://:password@host:6379/0, or begin with rediss, redis+sentinel or redis+cluster")
	errSentinelURL = errors.New("--redis-url must be like redis+sentinel://:password@host1:26379,host2:26379/master-name/0")
	errClusterURL  = errors.New("--redis-url must be like redis+cluster://:password@host1:6379,host2:6379")
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// location is a Redis URL, taken apart.
type location struct {
	// url has a scheme that the library knows, and the first host.
	url      *url.URL
	query    url.Values
	topology string
	// serverName is what certificates must have in place of the address that was dialled.
	serverName string
	files      tlsdial.Files
}

// newClient chooses the kind of client by the URL's scheme. Each tries only
// briefly: callers go on without Redis, so they are better served by a quick failure.
func newClient(redisURL string, files tlsdial.Files) (goredis.UniversalClient, error) {
	l, err := locate(redisURL)
	if err != nil {
		return nil, err
	}
	if l.files = files; l.url.Scheme != "rediss" && (files != tlsdial.Files{} || l.serverName != "") {
		return nil, errors.New("--redis-url must begin with rediss for certificates to be used")
	}
	switch l.topology {
	case "":
		return l.serverClient()
	case "sentinel":
		return l.sentinelClient()
	case "cluster":
		return l.clusterClient()
	}
	return nil, errServerURL
}

func locate(redisURL string) (l location, err error) {
	// A URL has one host, so the others are cut out first.
	scheme, rest, _ := strings.Cut(redisURL, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	start := strings.LastIndex(rest[:end], "@") + 1
	hosts := strings.Split(rest[start:end], ",")
	scheme, l.topology, _ = strings.Cut(scheme, "+")
	if l.url, err = url.Parse(scheme + "://" + rest[:start] + hosts[0] + rest[end:]); err != nil {
		return l, fmt.Errorf("%w; percent-encode signs in a password", errServerURL)
	}
	if l.query, err = url.ParseQuery(l.url.RawQuery); err != nil {
		return l, errServerURL
	}
	for _, host := range hosts[1:] {
		l.query.Add("addr", host)
	}
	l.serverName = l.take("tls_server_name")
	return l, nil
}

// take removes an option that the library does not know.
func (l location) take(option string) string {
	defer l.query.Del(option)
	return l.query.Get(option)
}

func (l location) libraryURL() string {
	l.url.RawQuery = l.query.Encode()
	return l.url.String()
}

// dialer is nil without TLS.
func (l location) dialer(parsed *tls.Config) (dialFunc, error) {
	if parsed == nil {
		return nil, nil
	}
	// The library would expect the first host's name of every node.
	parsed.ServerName = l.serverName
	dialer, err := tlsdial.New("redis", l.files, parsed)
	if err != nil {
		return nil, err
	}
	return dialer.DialContext, nil
}

func (l location) serverClient() (goredis.UniversalClient, error) {
	options, err := goredis.ParseURL(l.libraryURL())
	if err != nil {
		return nil, errServerURL
	}
	if options.Dialer, err = l.dialer(options.TLSConfig); err != nil {
		return nil, err
	}
	options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries = true, 1, 1
	return goredis.NewClient(options), nil
}

func (l location) sentinelClient() (goredis.UniversalClient, error) {
	master, database, _ := strings.Cut(strings.TrimPrefix(l.url.Path, "/"), "/")
	l.url.Path = "/" + database
	username, password := l.take("sentinel_username"), l.take("sentinel_password")
	options, err := goredis.ParseFailoverURL(l.libraryURL())
	if err != nil || master == "" || l.url.Port() == "" {
		return nil, errSentinelURL
	}
	if options.Dialer, err = l.dialer(options.TLSConfig); err != nil {
		return nil, err
	}
	// The library takes the URL's user for the sentinels'. Here it is the data's, as in the other schemes.
	options.MasterName, options.Username, options.Password = master, options.SentinelUsername, options.SentinelPassword
	options.SentinelUsername, options.SentinelPassword = username, password
	options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries = true, 1, 1
	return goredis.NewFailoverClient(options), nil
}

func (l location) clusterClient() (goredis.UniversalClient, error) {
	options, err := goredis.ParseClusterURL(l.libraryURL())
	if database := strings.Trim(l.url.Path, "/"); err != nil || database != "" && database != "0" {
		return nil, errClusterURL
	}
	if options.Dialer, err = l.dialer(options.TLSConfig); err != nil {
		return nil, err
	}
	options.ContextTimeoutEnabled, options.DialerRetries = true, 1
	// A dead master redirects nobody, so the default of a minute is how long its successor could go unnoticed.
	options.ClusterStateReloadInterval = 2 * time.Second
	return goredis.NewClusterClient(options), nil
}
