package doctor

import (
	"context"
	"fmt"
	"slices"
)

const (
	// sampledEndpoints bounds how many are decrypted. The key ids of all are compared.
	sampledEndpoints = 1000
	// Random text of the least length all but never has less variety.
	leastKeyLength, leastKeyVariety = 20, 8

	makeKey = "make one with: openssl rand -base64 32"
)

func (c Config) checkSettings(_ context.Context, n *notes) {
	for _, lack := range c.Lacking {
		n.add(Fault, lack.Error(), "give doctor the flags that serve has, or name only the services that do without it")
	}
	n.subject = "keys"
	switch {
	case c.APIKey == "":
	case guessable(c.APIKey):
		n.add(Warning, "--api-key is short or repetitive, and may do everything", makeKey)
	case c.APIKey == c.EncryptionKey:
		n.add(Warning, "--api-key is the encryption key, so every client holds that too", makeKey)
	default:
		n.ok("--api-key is long and varied")
	}
	if c.EncryptionKey != "" && guessable(c.EncryptionKey) {
		n.add(Warning, "--encryption-key is repetitive", makeKey+", and keep the present one in --other-encryption-keys")
	}
}

func guessable(key string) bool {
	letters := []rune(key)
	slices.Sort(letters)
	return len(letters) < leastKeyLength || len(slices.Compact(letters)) < leastKeyVariety
}

func (c Config) checkStoredKeys(ctx context.Context, n *notes) error {
	if n.subject = "keys"; c.Vault == nil {
		return nil
	}
	ids, err := c.Store.Endpoints.EncryptionKeyIDs(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if c.Vault.CheckKeyID(id) != nil {
			n.add(Fault, fmt.Sprintf("endpoints are stored under key %s, but --encryption-key is key %s", id, c.Vault.KeyID()),
				"give the earlier key as --encryption-key, or in --other-encryption-keys")
			return nil
		}
		if id != c.Vault.KeyID() {
			n.add(Warning, "some endpoints are still under the earlier key "+id, "keep it in --other-encryption-keys until an api service has moved them")
		}
	}
	return c.openSample(ctx, n)
}

func (c Config) openSample(ctx context.Context, n *notes) error {
	// No key has an empty id, so this leaves none out.
	sample, err := c.Store.Endpoints.UnderOtherKeys(ctx, "", "", sampledEndpoints)
	if err != nil {
		return err
	}
	for _, e := range sample {
		if _, err := c.Vault.Open(e.ID, e.Credentials); err != nil {
			n.add(Fault, err.Error(), "restore its row from a backup, or delete the endpoint and create it again")
			return nil
		}
	}
	n.ok("--encryption-key opens the stored endpoints (%d tried)", len(sample))
	return nil
}
