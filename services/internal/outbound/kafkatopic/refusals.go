package kafkatopic

import (
	"net/http"

	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

var (
	errNoLeader = &queue.Refusal{
		Status: http.StatusServiceUnavailable, Response: kerr.LeaderNotAvailable.Message,
		Advice: "The record's partition has no leader: check that the cluster's brokers are running.",
	}
	errVersion = &queue.Refusal{
		Status: http.StatusBadRequest, Response: kerr.UnsupportedVersion.Message,
		Advice: "The broker has no version of Kafka's protocol that we have: use Kafka 1.0 or later.",
	}
)

// refusalOf explains one of Kafka's error codes. detail is the broker's own text, or nil.
func refusalOf(code int16, detail *string) *queue.Refusal {
	known := kerr.TypedErrorForCode(code)
	refusal := func(status int, advice string) *queue.Refusal {
		reply := known.Message
		if detail != nil {
			reply += ": " + *detail
		}
		return &queue.Refusal{Status: status, Advice: advice, Response: reply}
	}
	switch code {
	case kerr.NotLeaderForPartition.Code, kerr.LeaderNotAvailable.Code:
		return errNoLeader
	case kerr.SaslAuthenticationFailed.Code:
		return refusal(http.StatusUnauthorized, "The broker refused the login: check the username, the password and the SASL mechanism.")
	case kerr.UnsupportedSaslMechanism.Code, kerr.IllegalSaslState.Code:
		return refusal(http.StatusUnauthorized, "The broker does not offer this SASL mechanism on this port: choose one that it does, or none.")
	case kerr.TopicAuthorizationFailed.Code, kerr.ClusterAuthorizationFailed.Code:
		return refusal(http.StatusForbidden, "The broker does not let this user write to the topic: allow it the Write operation.")
	case kerr.UnknownTopicOrPartition.Code, kerr.InvalidTopicException.Code:
		return refusal(http.StatusNotFound, "The topic does not exist: create it, or correct its name.")
	case kerr.MessageTooLarge.Code, kerr.RecordListTooLarge.Code:
		return refusal(http.StatusRequestEntityTooLarge, "The record is too large for the topic: raise its max.message.bytes, and replay the delivery.")
	case kerr.InvalidRecord.Code:
		return refusal(http.StatusUnprocessableEntity, "The broker refused this record as invalid: check the topic's validation rules.")
	case kerr.NotEnoughReplicas.Code, kerr.NotEnoughReplicasAfterAppend.Code, kerr.RequestTimedOut.Code:
		return refusal(http.StatusServiceUnavailable, "Too few of the partition's replicas took the record: check that the cluster's brokers are running.")
	}
	if known.Retriable || known.Code == kerr.UnknownServerError.Code {
		return refusal(http.StatusServiceUnavailable, "The broker could not take the record for now ("+known.Message+"): see its log.")
	}
	return refusal(http.StatusBadRequest, "The broker refused the record ("+known.Message+"): see its log.")
}

// refusalOfProduce leaves it to the next metadata to say that a topic is gone. A broker also gives that code for a partition
// that it has just been given, or has just lost.
func refusalOfProduce(code int16, detail *string) *queue.Refusal {
	if code == kerr.UnknownTopicOrPartition.Code {
		return errNoLeader
	}
	return refusalOf(code, detail)
}
