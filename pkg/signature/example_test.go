package signature_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/signature"
)

// A receiver checks the signature before it parses the body.
func ExampleVerifyTimestamped() {
	const secret = "the secret of this endpoint"
	receive := func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 2<<20))
		if err == nil {
			err = signature.VerifyTimestamped(r.Header, "X-Localoy-Signature", body, secret)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}

	signed, _ := signature.SignTimestamped(time.Now(), []byte(`{"total":1999}`), secret)
	for _, body := range []string{`{"total":1999}`, `{"total":1}`} {
		request := httptest.NewRequest(http.MethodPost, "/webhooks", strings.NewReader(body))
		request.Header.Set("X-Localoy-Signature", signed)
		response := httptest.NewRecorder()
		receive(response, request)
		fmt.Println(body, response.Code)
	}
	// Output:
	// {"total":1999} 204
	// {"total":1} 400
}

func ExampleVerifyStandard() {
	const secret = "whsec_dGhlIHNlY3JldCBvZiB0aGlzIGVuZHBvaW50"
	body, sentAt := []byte(`{"total":1999}`), time.Unix(1772366400, 0)
	signed, _ := signature.SignStandard("ord-1042-paid", sentAt, body, secret)

	header := http.Header{}
	header.Set("webhook-id", "ord-1042-paid")
	header.Set("webhook-timestamp", "1772366400")
	header.Set("webhook-signature", signed)

	fmt.Println(signature.VerifyStandard(header, body, secret, signature.WithTime(sentAt)))

	err := signature.VerifyStandard(header, body, secret, signature.WithTime(sentAt.Add(time.Hour)))
	fmt.Println(errors.Is(err, signature.ErrOutsideTolerance))
	// Output:
	// <nil>
	// true
}

// While a secret is rotated, a request is signed with both.
func ExampleSignTimestamped() {
	signed, _ := signature.SignTimestamped(time.Unix(1772366400, 0), []byte(`{}`), "new secret", "old secret")
	fmt.Println(strings.ReplaceAll(signed, ",", ",\n"))
	// Output:
	// t=1772366400,
	// v1=d4715e00f5ff2d12443e3695bd3148631431ebedf8fbd463f5beb79d625ef8dd,
	// v1=bee6acd3915c444825f948c1484c4e7c13fde4b10eea65621d176a8235ea13a2
}
