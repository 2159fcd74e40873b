package sqs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	awssqs "github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

const maxAttributes, maxNameBytes = 10, 256

var (
	attributeName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)
	reservedName  = regexp.MustCompile(`^(aws|amazon)\.`)
	groupID       = regexp.MustCompile(`^[!-~]{1,128}$`)
	// These two are all that SQS refuses of what JSON allows. They can only be in a string, where the escape means the same.
	escapes = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`)
	// spareSuffixes name the headers that give way when there are too many, the least needed last.
	spareSuffixes = []string{"-event-id", "-event-type", "-delivery-test", "-event-version", "-delivery-id", "-delivery-attempt", "content-type"}
)

// Fit escapes the body before it is signed, and keeps the headers that can be attributes.
func (*producer) Fit(r outbound.Request, sign func(outbound.Request) (message.Message, error)) (message.Message, error) {
	m, err := sign(r)
	if body := m.Body(); bytes.Contains(body, []byte("\uFFFE")) || bytes.Contains(body, []byte("\uFFFF")) {
		r.Payload.Body = []byte(escapes.Replace(string(body)))
		m, err = sign(r)
	}
	m.Headers = slices.DeleteFunc(m.Headers, func(h message.Header) bool {
		return len(h.Name) > maxNameBytes || !attributeName.MatchString(h.Name) || reservedName.MatchString(h.Name) ||
			h.Value == "" || !isAllowed(h.Value)
	})
	prefix := strings.ToLower(r.Profile.HeaderPrefix)
	slices.SortStableFunc(m.Headers, func(a, b message.Header) int { return cmp.Compare(rank(a, prefix), rank(b, prefix)) })
	m.Headers = m.Headers[:min(len(m.Headers), maxAttributes)]
	return m, err
}

// rank puts the signatures first, and forwarded headers last.
func rank(h message.Header, prefix string) int {
	if h.Forwarded {
		return len(spareSuffixes)
	}
	return slices.Index(spareSuffixes, strings.TrimPrefix(h.Name, prefix))
}

// isAllowed reports whether text has only the characters of XML, as SQS requires.
func isAllowed(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
	})
}

func newInput(a queue.Attempt, queueURL string, fifo bool) (*awssqs.SendMessageInput, error) {
	body := string(a.Message.Body())
	if !isAllowed(body) {
		// The SDK would replace invalid UTF-8, and the signature would no longer match.
		return nil, &queue.Refusal{Status: http.StatusUnprocessableEntity, Advice: "Nothing was sent: the message has characters that SQS does not take."}
	}
	input := &awssqs.SendMessageInput{QueueUrl: &queueURL, MessageBody: &body, MessageAttributes: map[string]types.MessageAttributeValue{}}
	for _, h := range a.Message.Headers {
		input.MessageAttributes[h.Name] = types.MessageAttributeValue{DataType: new("String"), StringValue: &h.Value}
	}
	if fifo {
		// A retry has the same delivery id, and a replay has a new one.
		input.MessageGroupId, input.MessageDeduplicationId = new(groupOf(a.Key())), new(a.Delivery.GetId())
	}
	return input, nil
}

// groupOf returns the key itself if SQS takes it as a group id.
func groupOf(key string) string {
	if groupID.MatchString(key) {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return "sha256:" + hex.EncodeToString(sum[:])
}
