package sqllog

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/abbrev"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// packedAttempt is the first byte of a packed attempt. No Protobuf message begins with it, so an earlier release fails to read one.
const packedAttempt = 1

// storedAttempt is an attempt's columns. A plain attempt is a Protobuf message, with its response's body in it. A packed one is that
// message abbreviated, and that body is apart. A request's whole body is always apart, so that lists need not read it.
type storedAttempt struct{ attempt, request, response []byte }

func (s storedAttempt) isPacked() bool { return len(s.attempt) > 0 && s.attempt[0] == packedAttempt }

// knownWords are the texts that an attempt repeats from its delivery. Their order is part of the stored form.
func knownWords(state *hookferryv1.DeliveryState, event eventName) abbrev.Known {
	return abbrev.Known{state.GetId(), state.GetEndpointId(), event.id, event.eventType, event.tenant}
}

func nameOf(event *hookferryv1.Event) eventName {
	return eventName{tenant: event.GetTenant(), id: event.GetId(), eventType: event.GetType()}
}

// attemptEncoder reuses its buffers from one attempt to the next.
type attemptEncoder struct {
	*format
	// names has, by ref, what the rows of events are known to hold, which is what readers will expand with. An entry's own names may
	// differ: a record keeps its ref if it is read again after its source has changed.
	names          map[string]eventName
	message, short []byte
	// shared has what the attempts of each batch have in common.
	shared map[sharedKey]storedAttempt
}

// encodeAll fills in the rows' stored attempts.
func (e *attemptEncoder) encodeAll(lists ...[]stateRow) error {
	for _, rows := range lists {
		for i, row := range rows {
			stored, err := e.encode(row)
			if err != nil {
				return fmt.Errorf("encode an attempt of %s: %w", row.id, err)
			}
			rows[i].stored = &stored
		}
	}
	return nil
}

func (e *attemptEncoder) encode(row stateRow) (stored storedAttempt, err error) {
	attempt, response := row.GetAttempt(), row.GetAttempt().GetResponse()
	if body := attempt.GetRequest().GetBody(); len(body) > 0 {
		attempt, stored.request = deliverylog.WithoutBodies(attempt), e.compress(body)
		attempt.Response = response
	}
	if row.id < e.firstDelivery {
		stored.attempt, err = proto.Marshal(attempt)
		return stored, err
	}
	known := knownWords(row.DeliveryState, e.names[row.entry.GetEventRef()])
	if attempt.GetRequest().GetBatch() != nil {
		batched, err := e.encodeBatched(attempt, known)
		batched.request = stored.request
		return batched, err
	}
	if body := response.GetBody(); body != "" {
		request := attempt.GetRequest()
		attempt, stored.response = deliverylog.WithoutBodies(attempt), e.compress([]byte(body))
		attempt.Request = request
	}
	stored.attempt, err = e.pack(attempt, known, nil)
	return stored, err
}

// pack returns the packed form of an attempt, followed by more, which is abbreviated already.
func (e *attemptEncoder) pack(attempt *hookferryv1.Attempt, known abbrev.Known, more []byte) (_ []byte, err error) {
	if e.message, err = (proto.MarshalOptions{}).MarshalAppend(e.message[:0], attempt); err != nil {
		return nil, err
	}
	e.short = abbrev.Shorten(append(e.short[:0], packedAttempt), e.message, known)
	return slices.Concat(e.short, more), nil
}

// decode returns the attempt of d. It has no bodies if the payload was removed: the envelope around a payload stays in a packed attempt,
// since it has only ids, the type and a time.
func (s storedAttempt) decode(d *deliverylog.Delivery) (_ *hookferryv1.Attempt, err error) {
	message, attempt := s.attempt, &hookferryv1.Attempt{}
	if s.isPacked() {
		message, err = abbrev.Expand(message[1:], knownWords(d.State, nameOf(d.Event)))
	}
	if err == nil {
		err = proto.Unmarshal(message, attempt)
	}
	if err == nil && len(s.response) > 0 && attempt.GetResponse() != nil {
		var body []byte
		body, err = decompress(s.response, nil)
		attempt.Response.Body = string(body)
	}
	if err == nil && len(s.request) > 0 && attempt.GetRequest() != nil {
		attempt.Request.Body, err = decompress(s.request, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("decode an attempt of %s: %w", d.State.GetId(), err)
	}
	if d.PayloadRemoved {
		deliverylog.StripBodies(attempt)
	}
	return attempt, nil
}

// loggedAttempt is a stored attempt with its key.
type loggedAttempt struct {
	storedAttempt
	deliveryID string
	number     int32
	delivered  bool
}

// eachAttempt visits the attempts of up to MaxInList deliveries, in order of their numbers. Of two with one number, the one that delivered
// comes last.
func (l *Log) eachAttempt(ctx context.Context, deliveryIDs []string, visit func(loggedAttempt) error) error {
	var args sqldb.Arguments
	query := fmt.Sprintf(`SELECT delivery_id, number, delivered, attempt, request, response FROM attempts WHERE delivery_id IN (%[1]s)
		UNION ALL SELECT id, 1, 1, first_attempt, first_request, first_response FROM deliveries WHERE id IN (%[1]s) AND first_attempt IS NOT NULL
		ORDER BY 1, 2, 3`, args.BindAll(deliveryIDs))
	return sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var a loggedAttempt
		if err := rows.Scan(&a.deliveryID, &a.number, &a.delivered, &a.attempt, &a.request, &a.response); err != nil {
			return err
		}
		return visit(a)
	}, query, args...)
}

// attemptsOf returns one attempt for each number.
func (l *Log) attemptsOf(ctx context.Context, d *deliverylog.Delivery) (attempts []*hookferryv1.Attempt, err error) {
	err = l.eachAttempt(ctx, []string{d.State.GetId()}, func(logged loggedAttempt) error {
		attempt, err := logged.decode(d)
		if last := len(attempts) - 1; last >= 0 && attempts[last].GetNumber() == logged.number {
			attempts = attempts[:last]
		}
		attempts = append(attempts, attempt)
		return err
	})
	return attempts, err
}
