package credentials

import (
	"fmt"
	"slices"
	"time"
)

// maxFormerSecrets bounds the signatures of one request.
const maxFormerSecrets = 4

// FormerSecret goes on signing for a while after a rotation.
type FormerSecret struct {
	Secret string    `json:"secret"`
	Until  time.Time `json:"until"`
}

// Rotate makes secret the present one. The one that it replaces signs too until
// the overlap ends. So do earlier ones, up to their own ends: a rotation that is
// repeated by accident must not take away the only secret that the partner has.
func (d *Credentials) Rotate(secret string, now time.Time, overlap time.Duration) error {
	until := now.Add(overlap)
	former := append([]FormerSecret{{Secret: d.Secret, Until: until}}, d.Former...)
	for i := range former {
		if former[i].Until.After(until) {
			former[i].Until = until
		}
	}
	former = slices.DeleteFunc(former, func(f FormerSecret) bool { return !f.Until.After(now) || f.Secret == secret })
	if len(former) > maxFormerSecrets {
		return fmt.Errorf("%d earlier secrets are still in use, which is the limit; end the overlap first", maxFormerSecrets)
	}
	d.Secret, d.Former = secret, former
	return nil
}

// OverlapEnd is when only the present secret will sign, or zero if that is so now.
func (d Credentials) OverlapEnd(now time.Time) time.Time {
	if len(d.Former) == 0 || !d.Former[0].Until.After(now) {
		return time.Time{}
	}
	return d.Former[0].Until
}

// Secrets lists the present secret and then the former ones.
func (d Credentials) Secrets() []string {
	secrets := []string{d.Secret}
	for _, former := range d.Former {
		secrets = append(secrets, former.Secret)
	}
	return secrets
}
