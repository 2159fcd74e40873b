package listen

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/signature"
)

const secret, otherSecret = "whsec_dGhlIHNlY3JldCBvZiB0aGlzIHRlc3Qh", "whsec_YW5vdGhlciBzZWNyZXQgZW50aXJlbHkh"

func (r *receiver) post(ctx context.Context, header http.Header, body string) (status int, shown string) {
	var out strings.Builder
	r.Out = &out
	request, response := httptest.NewRequestWithContext(ctx, http.MethodPost, "/hooks", strings.NewReader(body)), httptest.NewRecorder()
	request.Header = header
	r.ServeHTTP(response, request)
	return response.Code, out.String()
}

func timestamped(t *testing.T, name string, at time.Time, secrets ...string) http.Header {
	t.Helper()
	value, err := signature.SignTimestamped(at, []byte("{}"), secrets...)
	require.NoError(t, err)
	return http.Header{name: {value}}
}

func standard(t *testing.T, at time.Time, secrets ...string) http.Header {
	t.Helper()
	value, err := signature.SignStandard("one", at, []byte("{}"), secrets...)
	require.NoError(t, err)
	return http.Header{signature.HeaderID: {"one"}, signature.HeaderTimestamp: {fmt.Sprint(at.Unix())}, signature.HeaderSignature: {value}}
}

func TestTheSchemeIsFoundFromTheHeaders(t *testing.T) {
	now, earlier := time.Now(), time.Now().Add(-time.Hour)
	withLegacy := timestamped(t, "X-Localoy-Signature", now, secret)
	withLegacy.Set("X-Former-Signature", "t=1,v1=00")
	withLegacy.Set("X-Old-Signature", "t=1,v1=00")
	for name, test := range map[string]struct {
		header http.Header
		want   string
	}{
		"any prefix":            {timestamped(t, "X-Acme-Signature", now, secret), "200, timestamped signature verified"},
		"the prefix Webhook":    {timestamped(t, "Webhook-Signature", now, secret), "200, timestamped signature verified"},
		"beside legacy ones":    {withLegacy, "200, timestamped signature verified"},
		"standard, in rotation": {standard(t, now, otherSecret, secret), "200, standard signature verified"},
		"another secret":        {standard(t, now, otherSecret), "401, signature refused: no signature matches"},
		"too old":               {timestamped(t, "X-Acme-Signature", earlier, secret), "401, signature refused: signature timestamp is outside"},
		"unsigned":              {http.Header{}, "401, signature refused: there is no"},
	} {
		t.Run(name, func(t *testing.T) {
			status, shown := (&receiver{Config: Config{Secret: secret}}).post(t.Context(), test.header, "{}")
			assert.Contains(t, shown, "POST /hooks -> "+test.want)
			assert.Equal(t, test.want[:3], fmt.Sprint(status))
		})
	}
}

func TestAPublicKeyVerifiesEd25519(t *testing.T) {
	private := "whsk_" + base64.StdEncoding.EncodeToString(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	public, err := signature.PublicKey(private)
	require.NoError(t, err)
	r := &receiver{Config: Config{Secret: public}}
	for body, want := range map[string]int{"{}": http.StatusOK, "[]": http.StatusUnauthorized} {
		status, shown := r.post(t.Context(), standard(t, time.Now(), private), body)
		assert.Equal(t, want, status, shown)
	}
}

func TestItFailsAsTold(t *testing.T) {
	for _, test := range []struct {
		config Config
		want   []int
	}{
		{Config{}, []int{200, 200, 200}},
		{Config{Status: 410}, []int{410, 410, 410}},
		{Config{FailFirst: 2}, []int{500, 500, 200}},
		{Config{FailFirst: 1, Status: 429}, []int{429, 200, 200}},
	} {
		r := &receiver{Config: test.config}
		for _, want := range test.want {
			status, _ := r.post(t.Context(), nil, "{}")
			assert.Equal(t, want, status, "%+v", test.config)
		}
	}
}

func TestARefusedRequestUsesNoFailure(t *testing.T) {
	r := &receiver{Config: Config{Secret: secret, FailFirst: 1}}
	r.post(t.Context(), nil, "{}")
	status, _ := r.post(t.Context(), standard(t, time.Now(), secret), "{}")
	assert.Equal(t, http.StatusInternalServerError, status)
}

func TestTheDelayEndsWhenTheSenderGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := &receiver{Config: Config{Delay: time.Minute}}, time.Now()
		r.post(t.Context(), nil, "{}")
		assert.Equal(t, time.Minute, time.Since(start))

		shortCtx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, shown := r.post(shortCtx, nil, "{}")
		assert.Equal(t, time.Minute+time.Second, time.Since(start))
		assert.Contains(t, shown, "POST /hooks")
	})
}

func TestWhatIsShown(t *testing.T) {
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	for name, test := range map[string]struct{ header, body, want string }{
		"exact JSON":       {body: `{"z":12345678901234567890.10,"a":"Zürich"}`, want: "  {\n    \"z\": 12345678901234567890.10,\n    \"a\": \"Zürich\"\n  }\n"},
		"deep JSON":        {body: deep, want: "  " + deep + "\n"},
		"terminal escapes": {body: "\x1b[2J\r\a\u009b\u202e\x9b", want: `  \x1b[2J\r\a\u009b\u202e\x9b` + "\n"},
		"in a header":      {header: "\u009b31m", want: `X-Note: \u009b31m` + "\n"},
		"a made-up line":   {body: "x\n12:00:00 POST / -> 200", want: "  x\n  12:00:00 POST"},
		"too large":        {body: strings.Repeat("x", maxBodyBytes+1), want: "413, the body has over 9 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, shown := new(receiver).post(t.Context(), http.Header{"X-Note": {test.header}}, test.body)
			assert.Contains(t, shown, test.want)
		})
	}
}
