package api

import (
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hookferry/hookferry/services/internal/domain/event"
)

const batchPath = eventsPath + "/batch"

// BatchResult has the result of each event in a batch.
type BatchResult struct {
	Items   []BatchItem `json:"items" nullable:"false" doc:"One for each event, in the request's order."`
	Refused int         `json:"refused" doc:"How many of the events were not published."`
}

// BatchItem has either an id or a problem.
type BatchItem struct {
	ID      string   `json:"id,omitempty" doc:"Kafka has the event."`
	Problem *Problem `json:"problem,omitempty" doc:"Why the event was not published."`
}

func (s *server) routeBatch(eventSchema *huma.Schema) {
	limit := event.MaxBatchBytes(s.Control.Events.MaxEventBytes())
	op := operation("Events", "publishEvents", "POST "+batchPath, http.StatusAccepted, "Publish many events")
	op.Description = fmt.Sprintf("An array of at most %d events or CloudEvents, in %d bytes. A bad event does not stop the others.", event.MaxBatchEvents, limit)
	op.MaxBodyBytes, op.SkipValidateBody = int64(limit), true
	route(s, op, func(ctx context.Context, in *publishInput) (BatchResult, error) {
		messages, err := in.message().Split()
		if err != nil {
			return BatchResult{}, err
		}
		published, err := s.publish(ctx, in, messages...)
		result := BatchResult{Items: make([]BatchItem, len(published))}
		for i, outcome := range published {
			if result.Items[i].ID = outcome.ID; outcome.Err != nil {
				result.Items[i].Problem = s.problemFor(ctx, op.OperationID, outcome.Err)
				result.Refused++
			}
		}
		return result, err
	})
	s.describeBody(op, &huma.Schema{Type: huma.TypeArray, Items: eventSchema, MaxItems: new(event.MaxBatchEvents)})
}
