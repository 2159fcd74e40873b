package web

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// expiryNotice is how long before a certificate expires the pages warn of that.
const expiryNotice = 30 * 24 * time.Hour

// CertificateView is an endpoint's client certificate or one of its authorities.
type CertificateView struct {
	credentials.Certificate
	IsCA bool
}

func (c CertificateView) Expired() bool { return time.Now().After(c.ExpiresAt) }

// Warning is completed by the time of the expiry.
func (c CertificateView) Warning() string {
	subject, verb := "Its client certificate", " expires"
	if c.IsCA {
		subject = "Its CA certificate"
	}
	if c.Expired() {
		verb = " expired"
	}
	return subject + verb
}

func certificatesOf(e *control.Endpoint) (all []CertificateView) {
	if e.Certificate != nil {
		all = append(all, CertificateView{Certificate: *e.Certificate})
	}
	for _, authority := range e.Authorities {
		all = append(all, CertificateView{Certificate: authority, IsCA: true})
	}
	return all
}

// expiring returns the client certificate and the first authority that need replacing. A bundle often keeps a former authority, so
// one does not count if it has a renewal there, or has expired while another holds.
func expiring(all []CertificateView, now time.Time) (due []CertificateView) {
	for _, c := range all {
		isReplaced := c.IsCA && slices.ContainsFunc(all, func(other CertificateView) bool {
			return other.IsCA && other.ExpiresAt.After(c.ExpiresAt) && (other.Subject == c.Subject || now.After(c.ExpiresAt))
		})
		if !isReplaced && c.ExpiresAt.Sub(now) < expiryNotice {
			due = append(due, c)
		}
	}
	slices.SortStableFunc(due, func(a, b CertificateView) int { return a.ExpiresAt.Compare(b.ExpiresAt) })
	seen := map[bool]bool{}
	return slices.DeleteFunc(due, func(c CertificateView) bool {
		isLater := seen[c.IsCA]
		seen[c.IsCA] = true
		return isLater
	})
}

func (e EndpointView) Expiring() []CertificateView { return expiring(e.Certificates, time.Now()) }
