//go:build integration && linux

package secured

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

const nginxSettings = `daemon off;
master_process off;
pid pid;
error_log stderr notice;
events {}
http {
	access_log off;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	ssl_certificate %s;
	ssl_certificate_key %s;
	ssl_client_certificate %s;
	ssl_verify_client on;
	ssl_verify_depth 2;
	ssl_session_cache shared:sessions:1m;
	server {
		listen %s;
		ssl_protocols %s;
		location /token { return 200 '{"access_token": "bound-to-$ssl_client_s_dn"}'; }
		location / {
			set $bound "Bearer bound-to-$ssl_client_s_dn";
			if ($http_authorization != $bound) { return 401; }
			return 200 "$ssl_client_s_dn $ssl_protocol $server_protocol";
		}
	}
}
`

// startNginx returns the URL of a server that wants a certificate from the authority, and a token for that certificate.
func startNginx(t *testing.T, authority *tlstest.Authority, version, options string) string {
	program, err := exec.LookPath("nginx")
	require.NoError(t, err, "install nginx, as .ci/run does")
	address, own := rig.FreeAddress(t), authority.Issue(t, "bank")
	settings := rig.File(t, fmt.Sprintf(nginxSettings, own.Cert, own.Key, own.CA, address+options, version))
	// It prints this once it listens.
	server.Run(t, "getrlimit", program, "-p", ".", "-e", "stderr", "-c", settings)
	return "https://" + address
}

func TestClientCertificatesAgainstNginx(t *testing.T) {
	t.Parallel()
	root, system := tlstest.NewAuthority(t), newInstallation(t).serve(t)
	issuer, ca := root.NewIntermediate(t, "issuer"), tlstest.Text(t, root.File)
	ann := issuer.Issue(t, "ann")
	for want, listener := range map[string]struct{ version, options string }{
		"TLSv1.2 HTTP/1.1": {"TLSv1.2", " ssl"},
		"TLSv1.3 HTTP/2.0": {"TLSv1.3", " ssl http2"},
	} {
		url, tenant := startNginx(t, root, listener.version, listener.options), system.NewTenant(t)
		oauth2 := fmt.Sprintf(`"oauth2": {"token_url": "%s/token", "client_id": "shop", "client_secret": "its-secret"}`, url)
		create := func(settings *credentials.TLS, members ...string) string {
			text, err := json.Marshal(settings)
			require.NoError(t, err)
			return tenant.CreateEndpoint(url+"/in", append(members, `"tls": `+string(text))...).ID
		}
		names := map[string]string{
			create(&credentials.TLS{ClientCertificate: tlstest.Text(t, issuer.File, ann.Key, ann.Cert), CA: ca}, oauth2): "CN=ann ",
			create(tlstest.Settings(t, root.Issue(t, "bob")), oauth2):                                                    "CN=bob ",
		}
		tenant.Publish("one", "two", "three")
		for _, d := range tenant.Await(6, "status=delivered") {
			assert.Equal(t, names[d.EndpointID]+want, tenant.Delivery(d.ID).Attempts[0].Response.Body)
		}

		withoutChain := &credentials.TLS{ClientCertificate: tlstest.Text(t, ann.Cert, ann.Key), CA: ca}
		for _, c := range []struct{ endpointID, kind, words string }{
			{create(&credentials.TLS{CA: ca}), "status", "wants a client certificate"},
			{create(withoutChain), "client_certificate", "rejected the endpoint's client certificate"},
			{create(withoutChain, oauth2), "token_server", "rejected the endpoint's client certificate"},
			{create(tlstest.Settings(t, tlstest.NewAuthority(t).Issue(t, "eve"))), "certificate_untrusted", "not signed by the endpoint's CA"},
		} {
			attempt := rig.Decode[rig.Delivery](t, tenant.Call("POST /endpoints/"+c.endpointID+"/test", ""), http.StatusOK).LastAttempt
			assert.Equal(t, c.kind, attempt.ErrorKind)
			assert.Contains(t, attempt.Error, c.words)
		}
	}
}
