package importer

import (
	"errors"
	"slices"
	"strings"
)

// nestedObjects are the objects in which Outpost keeps an endpoint's fields.
var nestedObjects = []string{"config", "credentials"}

const outpostQueue = "aws_sqs"

func setDestinationType(it *item, text string) error {
	switch strings.ToLower(text) {
	case "webhook":
	case outpostQueue:
		it.Kind = new("sqs")
	default:
		return errors.New("must be webhook or aws_sqs; give another destination with kind, and the types of events in event_types")
	}
	return nil
}

// withOutpostQueue reads credentials.secret as the AWS key if the row is one of Outpost's queues. For a webhook, it signs.
func withOutpostQueue(cells []cell) []cell {
	if !slices.ContainsFunc(cells, func(c cell) bool { return fold(c.heading) == "type" && strings.EqualFold(c.text, outpostQueue) }) {
		return cells
	}
	for i, c := range cells {
		if fold(c.heading) == fold("credentials.secret") && c.isRead() {
			cells[i].column = "sqs.secret_access_key"
		}
	}
	return cells
}
