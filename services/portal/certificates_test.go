package portal

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

func TestOnlyACertificateThatNeedsReplacingIsWarnedOf(t *testing.T) {
	now := time.Now()
	inDays := func(isCA bool, subject string, days int) certificateView {
		return certificateView{credentials.Certificate{Subject: subject, ExpiresAt: now.Add(time.Duration(days) * 24 * time.Hour)}, isCA}
	}
	client, ca := inDays(false, "us", 29), inDays(true, "root", 10)
	for name, c := range map[string]struct{ all, want []certificateView }{
		"in good time":       {[]certificateView{inDays(false, "us", 31), inDays(true, "root", 400)}, nil},
		"the sooner first":   {[]certificateView{client, ca, inDays(true, "other", 20)}, []certificateView{ca, client}},
		"a renewed CA":       {[]certificateView{ca, inDays(true, "root", 400)}, nil},
		"another CA":         {[]certificateView{ca, inDays(true, "other", 400)}, []certificateView{ca}},
		"a former CA":        {[]certificateView{inDays(true, "former", -1), inDays(true, "root", 400)}, nil},
		"only an expired CA": {[]certificateView{inDays(false, "root", 400), inDays(true, "root", -1)}, []certificateView{inDays(true, "root", -1)}},
	} {
		assert.Equal(t, c.want, expiring(c.all, now), name)
	}
	assert.Equal(t, "Its client certificate expires", client.Warning())
	assert.Equal(t, "Its CA certificate expired", inDays(true, "root", -1).Warning())
}
