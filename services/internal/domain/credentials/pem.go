package credentials

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxPEMBytes = 64 << 10
	// Each handshake signs with the key, and a larger one would let one endpoint take a sender's CPU.
	minRSABits, maxRSABits = 2048, 4096
)

var (
	// pemBlock is more lenient than encoding/pem, which silently skips a block that is indented or has lost its line breaks.
	pemBlock = regexp.MustCompile(`(?s)-----BEGIN ([A-Z0-9 ]{1,40})-----(.*?)-----END [A-Z0-9 ]{1,40}-----`)
	// pemEscapes are left in text that was copied from JSON or an environment file.
	pemEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "", `\/`, "/")

	errEncryptedKey = errors.New("the private key is encrypted: remove its passphrase with openssl pkey -in KEY -out plain.pem")
)

// pemText is what one PEM field holds.
type pemText struct {
	certificates []*x509.Certificate
	keys         []crypto.Signer
}

// parsePEM ignores the text between blocks, such as OpenSSL's "Bag Attributes".
func parsePEM(text string) (parsed pemText, err error) {
	if len(text) > maxPEMBytes {
		return parsed, fmt.Errorf("has %d bytes, and the limit is %d", len(text), maxPEMBytes)
	}
	if strings.TrimFunc(text, isBlank) == "" {
		return parsed, nil
	}
	text = pemEscapes.Replace(text)
	blocks := pemBlock.FindAllStringSubmatch(text, -1)
	switch {
	case max(strings.Count(text, "-----BEGIN "), strings.Count(text, "-----END ")) > len(blocks):
		return parsed, errors.New("a part is cut off: each -----BEGIN line needs its -----END line")
	case len(blocks) == 0:
		return parsed, explainNotPEM(text)
	}
	for _, block := range blocks {
		if err := parsed.add(block[1], block[2]); err != nil {
			return pemText{}, err
		}
	}
	if len(parsed.certificates)+len(parsed.keys) == 0 {
		return parsed, errors.New("has neither a certificate nor a private key")
	}
	return parsed, nil
}

func explainNotPEM(text string) error {
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "LS0tLS1CRUdJT"):
		return errors.New("is PEM that was encoded as base64 once more, as in a Kubernetes Secret: decode it with base64 -d")
	case strings.Contains(text, "-\x00-\x00"):
		return errors.New("is saved as UTF-16: save it as UTF-8 or ASCII")
	case !isPrintable(removeBlanks(text)):
		return errors.New("is binary, not PEM: convert a .p12 or .pfx file with openssl pkcs12 -nodes -in FILE, " +
			"or a .der or .cer file with openssl x509 -inform der -in FILE")
	}
	return errors.New("is not PEM: give the file's whole text, from its -----BEGIN line to its -----END line")
}

func (p *pemText) add(label, body string) error {
	switch {
	case label == "ENCRYPTED PRIVATE KEY", strings.Contains(body, "Proc-Type:"):
		return errEncryptedKey
	case label == "OPENSSH PRIVATE KEY":
		return errors.New("has an SSH key: give the key with which the certificate was requested")
	case strings.HasSuffix(label, "CERTIFICATE REQUEST"):
		return errors.New("has a certificate request (CSR): give the certificate that was issued for it")
	case strings.HasSuffix(label, "PUBLIC KEY"):
		return errors.New("has a public key, which is neither a certificate nor a private key")
	case label == "PKCS7":
		return errors.New("has a PKCS #7 bundle: convert it with openssl pkcs7 -print_certs -in FILE")
	case label == "TRUSTED CERTIFICATE":
		return errors.New("has a certificate with OpenSSL's trust settings: remove them with openssl x509 -in FILE")
	}
	// A damaged block fails in its parser.
	der, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(removeBlanks(body), "="))
	if err != nil {
		der = nil
	}
	switch {
	case strings.HasSuffix(label, "CERTIFICATE"):
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return fmt.Errorf("certificate %d cannot be read (%.100s): copy it again", len(p.certificates)+1, err.Error())
		}
		if !slices.ContainsFunc(p.certificates, certificate.Equal) {
			p.certificates = append(p.certificates, certificate)
		}
	case strings.HasSuffix(label, "PRIVATE KEY"):
		key, err := parseKey(der)
		if err != nil {
			return err
		}
		p.keys = append(p.keys, key)
	}
	return nil
}

// parseKey goes by the content, because people correct a block's label by hand.
func parseKey(der []byte) (crypto.Signer, error) {
	key, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		key, err = x509.ParsePKCS1PrivateKey(der)
	}
	if err != nil {
		key, err = x509.ParseECPrivateKey(der)
	}
	if err == nil {
		switch key := key.(type) {
		case *rsa.PrivateKey:
			if bits := key.N.BitLen(); bits < minRSABits || bits > maxRSABits {
				return nil, fmt.Errorf("the RSA key has %d bits, and must have %d to %d", bits, minRSABits, maxRSABits)
			}
			return key, nil
		case *ecdsa.PrivateKey:
			if key.Params().BitSize >= 256 {
				return key, nil
			}
		case ed25519.PrivateKey:
			return key, nil
		}
	}
	return nil, errors.New("the private key is damaged, or is not an RSA, Ed25519, P-256, P-384 or P-521 key")
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

func removeBlanks(text string) string { return strings.Join(strings.FieldsFunc(text, isBlank), "") }

func encodeCertificates(certificates []*x509.Certificate) string {
	var text []byte
	for _, certificate := range certificates {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return string(text)
}

func encodeKey(key crypto.Signer) string {
	if key == nil {
		return ""
	}
	der, _ := x509.MarshalPKCS8PrivateKey(key) // parseKey returns only keys that it can encode.
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}
