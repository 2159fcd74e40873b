package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// DeadLetter is a Kafka record that could not be processed.
type DeadLetter struct {
	ID               string     `json:"id"`
	Group            *string    `json:"group" doc:"Its group in GET /v1/dead-letter-groups. Null until the projector has given it one."`
	Reason           string     `json:"reason"`
	Topic            string     `json:"topic"`
	Partition        int32      `json:"partition"`
	Offset           int64      `json:"offset"`
	Timestamp        time.Time  `json:"timestamp"`
	Record           DeadRecord `json:"record"`
	RepublishedAt    *time.Time `json:"republished_at"`
	CorrectedEventID *string    `json:"corrected_event_id" doc:"The event that was published in its place, if it was corrected."`
	PayloadRemoved   bool       `json:"payload_removed" doc:"The record was removed or has expired, so it is empty and cannot be republished."`

	MatchedBy control.Match `json:"matched_by,omitempty" enum:"event_id,record_key,payload,reason" doc:"What q matched."`
}

// DeadRecord is the record as it was produced.
type DeadRecord struct {
	Key          string            `json:"key"`
	KeyBase64    []byte            `json:"key_base64" doc:"The exact bytes."`
	Headers      map[string]string `json:"headers" doc:"With the values masked unless the key is admin."`
	Value        string            `json:"value" doc:"As text; bytes that are not UTF-8 show as U+FFFD."`
	ValueBase64  []byte            `json:"value_base64" doc:"The exact bytes."`
	Truncated    bool              `json:"truncated" doc:"Whether the value goes on. A list holds the first 64 KiB of each."`
	ValueOmitted bool              `json:"value_omitted" doc:"Whether the key, the value and the producer's headers were not stored, because a source of the topic has omit. Republishing reads them from the topic."`
	Withheld     bool              `json:"withheld" doc:"Whether key and value are left empty, because the record is not from the events topic and the API key is not admin."`
}

type listDeadLettersInput struct {
	Paging
	Q      string    `query:"q" doc:"The event's id, the record's key, or text in the record or the reason. Only what the API key may read is searched."`
	Tenant string    `query:"tenant" doc:"Only records in which this tenant can be read, alone or in a list."`
	Group  string    `query:"group" doc:"The id of a group."`
	Reason string    `query:"reason" doc:"Text that the reason contains."`
	Since  time.Time `query:"since"`
	Until  time.Time `query:"until"`
}

type idInput struct {
	ID string `path:"id"`
}

func (s *server) routeDeadLetters() {
	const tag, path = "Dead letters", "/v1/dead-letters"
	route(s, operation(tag, "listDeadLetters", "GET "+path, http.StatusOK, "List the records that could not be used"),
		func(ctx context.Context, in *listDeadLettersInput) (ListDeadLetter, error) {
			filter := controldb.DeadLetterFilter{Tenant: in.Tenant, Group: in.Group, Reason: in.Reason, Since: in.Since, Until: in.Until}
			return s.findDeadLetters(ctx, in.Q, filter, in.Paging)
		})
	route(s, operation(tag, "getDeadLetter", "GET "+path+"/{id}", http.StatusOK, "Read a dead letter with all of its record"),
		func(ctx context.Context, in *idInput) (DeadLetter, error) {
			letter, err := s.Control.DeadLetters.Get(ctx, in.ID)
			return deadLetterOf(letter), err
		})
}

func deadLetterOf(letter control.DeadLetter) DeadLetter {
	headers := map[string]string{}
	for _, header := range letter.Headers {
		headers[header.Key] = string(header.Value)
	}
	return DeadLetter{
		ID: letter.ID, Reason: letter.Reason, Timestamp: letter.Timestamp, RepublishedAt: orNull(letter.RepublishedAt),
		Topic: letter.Topic, Partition: letter.Partition, Offset: letter.Offset, PayloadRemoved: letter.PayloadRemoved,
		Group: orNull(letter.Group), CorrectedEventID: orNull(letter.CorrectedEventID),
		Record: DeadRecord{
			Key: string(letter.Key), KeyBase64: append([]byte{}, letter.Key...), Headers: headers, ValueOmitted: letter.ValueOmitted(),
			Value: string(letter.Value), ValueBase64: append([]byte{}, letter.Value...), Truncated: letter.Truncated, Withheld: letter.Withheld,
		},
	}
}
