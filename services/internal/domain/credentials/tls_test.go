package credentials_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

// chain is a client's certificate under two intermediates, as PEM.
type chain struct{ key, leaf, lower, upper, root string }

func newChain(t *testing.T) chain {
	root := tlstest.NewAuthority(t)
	upper := root.NewIntermediate(t, "upper")
	lower := upper.NewIntermediate(t, "lower")
	files := lower.Issue(t, "shop")
	return chain{tlstest.Text(t, files.Key), tlstest.Text(t, files.Cert), tlstest.Text(t, lower.File), tlstest.Text(t, upper.File), tlstest.Text(t, root.File)}
}

func block(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

func TestPEMIsTakenAsPeopleSaveIt(t *testing.T) {
	c := newChain(t)
	want := credentials.TLS{ClientCertificate: c.leaf + c.lower + c.upper, ClientKey: c.key, CA: c.root}
	lineEnds := rapid.SampledFrom([]string{"\n", "\r\n", "\r", `\n`, `\r\n`, " ", "", "\n    ", "\u00a0\n", "\n\n"})
	between := rapid.SampledFrom([]string{"", "\ufeff", `"`, "Bag Attributes\n    localKeyID: 01 00\nsubject=CN = shop\n", block("EC PARAMETERS", []byte{6, 8})})
	rapid.Check(t, func(t *rapid.T) {
		saved := func(parts ...string) string {
			text := between.Draw(t, "before") + strings.Join(rapid.Permutation(parts).Draw(t, "order"), between.Draw(t, "between"))
			return strings.ReplaceAll(text, "\n", lineEnds.Draw(t, "line end"))
		}
		all := saved(c.leaf, c.lower, c.upper, c.lower, c.key)
		given := rapid.SampledFrom([]credentials.TLS{
			{ClientCertificate: saved(c.leaf, c.lower, c.upper), ClientKey: saved(c.key)},
			{ClientCertificate: all}, {ClientKey: all}, {ClientCertificate: all, ClientKey: all},
		}).Draw(t, "fields")
		given.CA = saved(c.root)
		clean, err := given.Clean()
		require.NoError(t, err)
		require.Equal(t, want, clean)
	})
}

func TestDamagedPEMIsNeverQuoted(t *testing.T) {
	c := newChain(t)
	secretLine := strings.Split(c.key, "\n")[2]
	rapid.Check(t, func(t *rapid.T) {
		text := c.leaf + c.key
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		text = text[:from] + rapid.String().Draw(t, "junk") + text[rapid.IntRange(from, len(text)).Draw(t, "to"):]
		clean, err := credentials.TLS{ClientCertificate: text}.Clean()
		if err != nil {
			require.Regexp(t, `^client_(certificate|key): `, err.Error())
			require.NotContains(t, err.Error(), secretLine[:16])
		}
		require.NotContains(t, clean.ClientCertificate, "KEY")
	})
}

func TestEveryEncodingOfAKeyIsRead(t *testing.T) {
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	ecKey, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	require.NoError(t, err)
	_, edKey, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	must := func(der []byte, err error) []byte { require.NoError(t, err); return der }
	for text, key := range map[string]crypto.Signer{
		block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)):   rsaKey,
		block("PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)):       rsaKey,
		block("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(rsaKey))): rsaKey,
		block("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ecKey))):  ecKey,
		block("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(edKey))):  edKey,
	} {
		end := time.Now().Add(time.Hour).Truncate(time.Second).UTC()
		issue := func(end time.Time) string {
			return tlstest.Text(t, tlstest.NewAuthority(t).Sign(t, &x509.Certificate{Subject: pkix.Name{CommonName: "shop"}, NotAfter: end}, key))
		}
		clean, err := credentials.TLS{ClientCertificate: issue(end.Add(-48*time.Hour)) + issue(end), ClientKey: text}.Clean()
		require.NoError(t, err)
		client, ca := clean.Describe()
		assert.Equal(t, &credentials.Certificate{Subject: "CN=shop", Issuer: "CN=authority", ExpiresAt: end}, client, "the renewal wins")
		assert.Empty(t, ca)
	}
}

func TestTLSMistakesAreNamed(t *testing.T) {
	c, other, authority := newChain(t), newChain(t), tlstest.NewAuthority(t)
	expired := tlstest.Settings(t, authority.Issue(t, "old", tlstest.Expired))
	early := tlstest.Settings(t, authority.Issue(t, "new", func(c *x509.Certificate) { c.NotBefore = time.Now().Add(time.Hour) }))
	weak, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	withKey := func(key string) credentials.TLS { return credentials.TLS{ClientCertificate: c.leaf, ClientKey: key} }
	withCertificate := func(text string) credentials.TLS { return credentials.TLS{ClientCertificate: text, ClientKey: c.key} }
	var many string
	for range 60 {
		many += tlstest.Text(t, authority.Issue(t, strings.Repeat("n", 40)).Cert)
	}
	for want, given := range map[string]credentials.TLS{
		"client_certificate: give it with client_key":        {CA: " \n"},
		"client_certificate: expired on 2020-01-01":          *expired,
		"client_certificate: is not valid until":             *early,
		"client_certificate: has the private key, and":       {ClientCertificate: c.key, ClientKey: c.leaf},
		"client_certificate: give the certificate":           {ClientKey: c.key},
		"client_certificate: a part is cut off":              withCertificate(c.leaf + c.lower[:200]),
		"client_certificate: certificate 1 cannot be read":   withCertificate(c.leaf[:100] + c.leaf[165:]),
		"client_certificate: has a certificate request":      withCertificate(block("CERTIFICATE REQUEST", nil)),
		"client_certificate: has a PKCS #7":                  withCertificate(block("PKCS7", nil)),
		"client_certificate: is not PEM":                     withCertificate("/etc/ssl/client.pem"),
		"client_certificate: is binary":                      withCertificate("0\x82\x01\x02"),
		"client_certificate: is PEM that was encoded":        withCertificate(base64.StdEncoding.EncodeToString([]byte(c.leaf))),
		"client_certificate: has 70000 bytes":                withCertificate(strings.Repeat("a", 70_000)),
		"client_certificate: the chain has":                  withCertificate(c.leaf + many),
		"client_key: give the certificate's private key":     withKey(""),
		"client_key: has a certificate, but no private key":  withKey(c.leaf),
		"client_key: does not match":                         withKey(other.key),
		"client_key: the private key is encrypted":           withKey(block("ENCRYPTED PRIVATE KEY", nil)),
		"client_key: the private key is encrypted: remove":   withKey(strings.Replace(c.key, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n", 1)),
		"client_key: has a public key":                       withKey(block("PUBLIC KEY", nil)),
		"client_key: has an SSH key":                         withKey(block("OPENSSH PRIVATE KEY", nil)),
		"client_key: the RSA key has 1024 bits":              withKey(block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(weak))),
		"client_key: the private key is damaged":             withKey(block("PRIVATE KEY", []byte("junk"))),
		"ca: has a private key":                              {CA: c.root + c.key},
		"ca: expired on 2020-01-01":                          {CA: expired.ClientCertificate},
		"ca: has neither a certificate nor":                  {CA: block("X509 CRL", nil)},
		"give only the authorities that this endpoint needs": {CA: many},
	} {
		_, err := given.Clean()
		require.ErrorContains(t, err, want)
	}
	_, err = credentials.TLS{CA: expired.ClientCertificate + c.root}.Clean()
	assert.NoError(t, err, "a bundle may keep a former authority")
}

func TestAMaskedKeyIsRestored(t *testing.T) {
	c, renewed := newChain(t), newChain(t)
	stored := &credentials.TLS{ClientCertificate: c.leaf, ClientKey: c.key}
	shown := *credentials.Credentials{TLS: stored}.Masked().TLS
	require.Equal(t, credentials.TLS{ClientCertificate: c.leaf, ClientKey: credentials.Mask}, shown)

	restored, err := shown.Restore(stored)
	require.NoError(t, err)
	assert.Equal(t, *stored, restored)
	_, err = shown.Restore(nil)
	require.ErrorContains(t, err, "client_key: none is stored")

	shown.ClientCertificate = renewed.key + renewed.leaf
	assert.NotContains(t, credentials.Credentials{TLS: &shown}.Masked().TLS.ClientCertificate, "KEY")
	restored, err = shown.Restore(stored)
	require.NoError(t, err)
	restored, err = restored.Clean()
	require.NoError(t, err)
	assert.Equal(t, renewed.key, restored.ClientKey)
}
