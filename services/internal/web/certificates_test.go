package web

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

func TestOnlyACertificateThatNeedsReplacingIsWarnedOf(t *testing.T) {
	now := time.Now()
	inDays := func(isCA bool, subject string, days int) CertificateView {
		return CertificateView{credentials.Certificate{Subject: subject, ExpiresAt: now.Add(time.Duration(days) * 24 * time.Hour)}, isCA}
	}
	client, ca := inDays(false, "us", 29), inDays(true, "root", 10)
	for name, c := range map[string]struct{ all, want []CertificateView }{
		"in good time":       {[]CertificateView{inDays(false, "us", 31), inDays(true, "root", 400)}, nil},
		"the sooner first":   {[]CertificateView{client, ca, inDays(true, "other", 20)}, []CertificateView{ca, client}},
		"a renewed CA":       {[]CertificateView{ca, inDays(true, "root", 400)}, nil},
		"another CA":         {[]CertificateView{ca, inDays(true, "other", 400)}, []CertificateView{ca}},
		"a former CA":        {[]CertificateView{inDays(true, "former", -1), inDays(true, "root", 400)}, nil},
		"only an expired CA": {[]CertificateView{inDays(false, "root", 400), inDays(true, "root", -1)}, []CertificateView{inDays(true, "root", -1)}},
	} {
		assert.Equal(t, c.want, expiring(c.all, now), name)
	}
	assert.Equal(t, "Its client certificate expires", client.Warning())
	assert.Equal(t, "Its CA certificate expired", inDays(true, "root", -1).Warning())
}
