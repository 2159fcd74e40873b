package sqs

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

// refusal goes by the error's code, because SQS gives the status 400 to nearly everything, even to throttling.
func (e *exchange) refusal(err error, bodyBytes int) *queue.Refusal {
	refusal := func(status int, advice string) *queue.Refusal {
		return &queue.Refusal{Status: status, Advice: advice, Response: e.body}
	}
	switch codeOf(err) {
	case "InvalidClientTokenId", "UnrecognizedClientException", "SignatureDoesNotMatch", "InvalidSignatureException", "InvalidSecurity",
		"InvalidAccessKeyId", "ExpiredToken", "ExpiredTokenException":
		return refusal(http.StatusUnauthorized, "SQS refused the key: check the access key's id and secret, that it is active, and the region.")
	case "AccessDenied", "AccessDeniedException", "NotAuthorized":
		return refusal(http.StatusForbidden, "SQS does not let this key send to the queue: allow it sqs:SendMessage.")
	case "QueueDoesNotExist", "NonExistentQueue", "InvalidAddress":
		return refusal(http.StatusNotFound, "The queue does not exist, or this key may not see it: check the queue's URL and the region.")
	case "RequestThrottled", "ThrottlingException", "Throttling", "OverLimit", "KmsThrottled", "KMS.ThrottlingException":
		return refusal(http.StatusTooManyRequests, "SQS asked us to slow down: raise the queue's throughput, or give the endpoint a rate limit.")
	case "RequestExpired", "RequestTimeTooSkewed":
		return refusal(http.StatusServiceUnavailable, "SQS found the request's time too far from its own.")
	case "InvalidParameterValue", "InvalidMessageContents":
		return refusal(http.StatusUnprocessableEntity, fmt.Sprintf("SQS refused this message, whose body has %d bytes. "+
			"If that and its attributes exceed the queue's maximum message size, raise it, and replay the delivery.", bodyBytes))
	}
	switch {
	case strings.HasPrefix(strings.ToLower(codeOf(err)), "kms"):
		return refusal(http.StatusForbidden, "SQS could not encrypt the message: check that the queue's KMS key is enabled, "+
			"and allow this key kms:GenerateDataKey and kms:Decrypt.")
	case e.status < http.StatusMultipleChoices:
		return refusal(http.StatusBadGateway, "The answer is not an SQS receipt for this message: check the queue's URL.")
	}
	return refusal(e.status, strings.TrimSpace(fmt.Sprintf("The queue answered %d %s", e.status, http.StatusText(e.status)))+".")
}

func codeOf(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return strings.TrimPrefix(api.ErrorCode(), "AWS.SimpleQueueService.")
	}
	return ""
}
