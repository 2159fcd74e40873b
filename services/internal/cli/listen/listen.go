// Package listen is a receiver for development: it shows each webhook, checks
// its signature, and can be told to fail or to respond slowly.
package listen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
)

// maxBodyBytes leaves room for an envelope around the largest event that can be configured.
const maxBodyBytes = 9 << 20

// Config says where to listen and how to respond.
type Config struct {
	Listener net.Listener
	// Secret, if set, makes a request without a good signature a 401.
	Secret string
	// Status is the response to every request, or only to the first FailFirst if that is set.
	// Zero means 200, or 500 for those first requests.
	Status    int
	FailFirst int
	Delay     time.Duration
	Out       io.Writer
	Log       *slog.Logger
}

// Run receives until ctx ends.
func Run(ctx context.Context, config Config) error {
	return httpserver.Run(ctx, httpserver.Config{Listener: config.Listener, Handler: &receiver{Config: config}, Log: config.Log})
}

type receiver struct {
	Config
	// mu guards failed, and keeps the output of concurrent requests from interleaving.
	mu     sync.Mutex
	failed int
}

// outcome is the response status of a request, with a note to print.
type outcome struct {
	status int
	note   string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxBodyBytes))
	if err != nil {
		body = nil
	}
	// The request is printed before the delay, so that it shows even if the sender times out.
	r.mu.Lock()
	result := r.decide(request.Header, body, err)
	_, _ = io.WriteString(r.Out, describe(time.Now(), request, body, result))
	r.mu.Unlock()

	select {
	case <-time.After(r.Delay):
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(result.status)
		_, _ = fmt.Fprintln(w, result.note)
	case <-request.Context().Done():
	}
}

func (r *receiver) decide(header http.Header, body []byte, readErr error) outcome {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](readErr); tooLarge {
		return outcome{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has over %d MiB", maxBodyBytes>>20)}
	}
	if readErr != nil {
		return outcome{http.StatusBadRequest, "the body could not be read: " + readErr.Error()}
	}
	note := "signature not checked"
	if r.Secret != "" {
		scheme, err := verify(header, body, r.Secret)
		if err != nil {
			return outcome{http.StatusUnauthorized, "signature refused: " + err.Error()}
		}
		note = scheme + " signature verified"
	}
	switch {
	case r.FailFirst == 0:
		return outcome{cmp.Or(r.Status, http.StatusOK), note}
	case r.failed < r.FailFirst:
		r.failed++
		return outcome{cmp.Or(r.Status, http.StatusInternalServerError), fmt.Sprintf("%s; failure %d of %d", note, r.failed, r.FailFirst)}
	default:
		return outcome{http.StatusOK, note}
	}
}

// verify detects the scheme from the headers, because the profile's header prefix is not known here.
// It tries every candidate, because a request may also carry a custom signature.
func verify(header http.Header, body []byte, secret string) (scheme string, err error) {
	err = errors.New("there is no timestamped or standard signature")
	for _, name := range slices.Sorted(maps.Keys(header)) {
		switch {
		case strings.HasSuffix(name, "-Signature") && strings.HasPrefix(header.Get(name), "t="):
			scheme, err = "timestamped", signature.VerifyTimestamped(header, name, body, secret)
		case name == signature.HeaderSignature:
			scheme, err = "standard", signature.VerifyStandard(header, body, secret)
		}
		if err == nil {
			break
		}
	}
	return scheme, err
}
