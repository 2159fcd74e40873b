package clickhouse

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
)

// errURL replaces the library's errors, which quote the password.
var errURL = errors.New("--clickhouse-url must be like https://user:password@host:8443/database")

var (
	defaultPorts = map[string]string{"http": "8123", "https": "8443"}
	// plainName is what may stand in a statement, or in a path in Keeper, without escaping.
	plainName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// address is the value of --clickhouse-url, split into its parts.
type address struct {
	scheme, host      string
	user, password    string
	database, cluster string
	// serverName, if set, is the name to verify in the certificate instead of the host.
	serverName string
}

func parseURL(text string) (address, error) {
	u, err := url.Parse(text)
	if err != nil {
		return address{}, fmt.Errorf("%w; percent-encode signs in a password", errURL)
	}
	if defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return address{}, fmt.Errorf("%w; Hookferry uses the HTTP interface, not the native one on port 9000 or 9440", errURL)
	}
	a := address{
		scheme: u.Scheme, host: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme])),
		user: cmp.Or(u.User.Username(), "default"), database: strings.Trim(u.Path, "/"),
	}
	a.password, _ = u.User.Password()
	if !plainName.MatchString(a.database) || u.Fragment != "" {
		return address{}, fmt.Errorf("%w; name a database, in letters, digits, _ and -, and percent-encode signs in a password", errURL)
	}
	options, err := url.ParseQuery(u.RawQuery)
	a.cluster, a.serverName = options.Get("cluster"), options.Get("tls_server_name")
	options.Del("cluster")
	options.Del("tls_server_name")
	if err != nil || len(options) > 0 {
		return address{}, errors.New("--clickhouse-url has no options but cluster and tls_server_name")
	}
	if a.cluster != "" && !plainName.MatchString(a.cluster) {
		return address{}, errors.New("the cluster in --clickhouse-url must be a name in letters, digits, _ and -")
	}
	return a, nil
}
