package message

import (
	"strconv"
	"time"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/customsig"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// keyring holds an endpoint's secrets, newest first, in the form that each scheme takes.
type keyring struct {
	plain, standard, private []string
	former                   []credentials.FormerSecret
}

func newKeyring(endpoint credentials.Credentials) keyring {
	k := keyring{plain: endpoint.Secrets(), former: endpoint.Former}
	for _, secret := range k.plain {
		k.standard = append(k.standard, credentials.StandardSecret(secret))
		k.private = append(k.private, credentials.PrivateKey(secret))
	}
	return k
}

// activeCount returns how many of the secrets are valid at now. They are the first ones, because an older secret never
// expires after a newer one.
func (k *keyring) activeCount(now time.Time) int {
	count := 1
	for count <= len(k.former) && now.Before(k.former[count-1].Until) {
		count++
	}
	return count
}

func (s *Signer) addSignatures(m *Message, r outbound.Request, names *headerNames, now time.Time) error {
	keys := &s.keys
	count := keys.activeCount(now)
	if scheme := r.Profile.CustomSignature; scheme != nil {
		m.Headers = append(m.Headers, customSignatureHeaders(scheme, customsig.Request{Delivery: r.Delivery, URL: s.url, At: now, Body: m.body.whole}, keys.plain[:count])...)
	}
	if r.Profile.Signature == profile.SignatureTimestamped {
		signed, err := signature.SignTimestamped(now, m.body.whole, keys.plain[:count]...)
		m.Add(names.signature, signed)
		return err
	}
	id, secrets := r.Delivery.GetEvent().GetId(), keys.standard
	if r.Profile.Signature == profile.SignatureEd25519 {
		secrets = keys.private
	}
	signed, err := signature.SignStandard(id, now, m.body.whole, secrets[:count]...)
	m.Add(signature.HeaderID, id)
	m.Add(signature.HeaderTimestamp, strconv.FormatInt(now.Unix(), 10))
	m.Add(signature.HeaderSignature, signed)
	return err
}

func customSignatureHeaders(scheme *customsig.Scheme, r customsig.Request, secrets []string) (headers Headers) {
	scheme.Sign(r, secrets, func(name, value string) {
		headers = append(headers, Header{Name: WireName(name), Value: value})
	})
	return headers
}
