package sqllog

import (
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/abbrev"
)

// The attempts of a batch share their headers and their response, so those are packed once for all of them. Readers need not know:
// abbreviated texts can be joined, and joined Protobuf messages merge.

// sharedKey compares pointers, which the projector's decoder makes equal for equal parts.
type sharedKey struct {
	headers  **hookferryv1.Header
	count    int
	url      string
	response *hookferryv1.AttemptResponse
}

// encodeBatched packs an attempt of a batch, but for its request's whole body.
func (e *attemptEncoder) encodeBatched(attempt *hookferryv1.Attempt, known abbrev.Known) (storedAttempt, error) {
	request := attempt.GetRequest()
	shared, err := e.encodeShared(request, attempt.GetResponse())
	if err != nil {
		return storedAttempt{}, err
	}
	own := &hookferryv1.Attempt{
		Number: attempt.GetNumber(), StartedAt: attempt.GetStartedAt(), DurationMs: attempt.GetDurationMs(),
		ErrorKind: attempt.GetErrorKind(), Error: attempt.GetError(), ExtraAttempts: attempt.GetExtraAttempts(),
		Request: &hookferryv1.AttemptRequest{
			BodyPrefix: request.GetBodyPrefix(), BodySuffix: request.GetBodySuffix(),
			UrlFingerprint: request.GetUrlFingerprint(), Batch: request.GetBatch(),
		},
	}
	packed, err := e.pack(own, known, shared.attempt)
	return storedAttempt{attempt: packed, response: shared.response}, err
}

func (e *attemptEncoder) encodeShared(request *hookferryv1.AttemptRequest, response *hookferryv1.AttemptResponse) (storedAttempt, error) {
	key := sharedKey{count: len(request.GetHeaders()), url: request.GetUrl(), response: response}
	if key.count > 0 {
		key.headers = &request.GetHeaders()[0]
	}
	shared, ok := e.shared[key]
	if ok {
		return shared, nil
	}
	parts := &hookferryv1.Attempt{Request: &hookferryv1.AttemptRequest{Url: request.GetUrl(), Headers: request.GetHeaders()}}
	if response != nil {
		parts.Response = &hookferryv1.AttemptResponse{Status: response.GetStatus(), Headers: response.GetHeaders(), Truncated: response.GetTruncated()}
	}
	message, err := proto.Marshal(parts)
	if err != nil {
		return shared, err
	}
	shared.attempt = abbrev.Shorten(nil, message, abbrev.Known{})
	if body := response.GetBody(); body != "" {
		shared.response = e.compress([]byte(body))
	}
	if e.shared == nil {
		e.shared = map[sharedKey]storedAttempt{}
	}
	e.shared[key] = shared
	return shared, nil
}
