//go:build integration

package sqs_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	awssqs "github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound/queue/queuetest"
	"github.com/hookferry/hookferry/services/internal/outbound/sqs/sqstest"
)

func TestOnMoto(t *testing.T) {
	moto := sqstest.Start(t)
	receive := func(t *testing.T, queue *credentials.SQS) []types.Message {
		received, err := moto.ReceiveMessage(t.Context(), &awssqs.ReceiveMessageInput{
			QueueUrl: &queue.QueueURL, MaxNumberOfMessages: 10, MessageAttributeNames: []string{"All"},
			MessageSystemAttributeNames: []types.MessageSystemAttributeName{"All"},
		})
		require.NoError(t, err)
		for _, m := range received.Messages {
			attributes := map[string]string{}
			for name, value := range m.MessageAttributes {
				attributes[name] = *value.StringValue
			}
			queuetest.Verify(t, attributes, []byte(*m.Body))
		}
		return received.Messages
	}

	t.Run("a message keeps its bytes", func(t *testing.T) {
		const data = "{\"city\": \"Zürich <&> \U0001F600\",\r\n\t\"n\": 1.0}"
		queue := moto.NewQueue(t, "orders", 4096)
		attempt := queuetest.Deliver(t, open(t, queue), queuetest.Request("order-1", data))
		messages := receive(t, queue)
		require.Len(t, messages, 1)
		require.Contains(t, *messages[0].Body, data)
		require.Contains(t, attempt.GetResponse().GetBody(), *messages[0].MessageId)
	})

	t.Run("a FIFO queue drops a retry and takes a replay", func(t *testing.T) {
		queue := moto.NewQueue(t, "orders.fifo", 4096)
		to, r := open(t, queue), queuetest.Request("order-1", `1`)
		queuetest.Deliver(t, to, r)
		r.Delivery.Attempt++
		queuetest.Deliver(t, to, r)
		r.Delivery.ReplayOf, r.Delivery.Id = r.Delivery.GetId(), "dlv_replay"
		queuetest.Deliver(t, to, r)
		messages := receive(t, queue)
		require.Len(t, messages, 2)
		require.Equal(t, "dlv_replay", messages[1].Attributes["MessageDeduplicationId"])
		require.Equal(t, "order-1", messages[1].Attributes["MessageGroupId"])
	})

	t.Run("refusals", func(t *testing.T) {
		queue := moto.NewQueue(t, "small", 1024)
		result := queuetest.Send(t, open(t, queue), queuetest.Request("", strconv.Quote(strings.Repeat("x", 2000))))
		require.Equal(t, profile.Fail, result.Verdict)
		require.Contains(t, result.Attempt.GetError(), "maximum message size")

		queue.QueueURL += "-missing"
		result = queuetest.Send(t, open(t, queue), queuetest.Request("", `1`))
		require.EqualValues(t, http.StatusNotFound, result.Attempt.GetResponse().GetStatus(), result.Attempt.GetResponse().GetBody())
	})
}
