package deliverylog

import "context"

const (
	// readAheadBytes bounds what a PayloadReader holds, apart from one large payload.
	readAheadBytes = 4 << 20
	// A PayloadReader asks for twice as many payloads as fitted last time, within these.
	firstReadAhead, maxReadAhead = 32, 200
)

// PayloadReader reads many deliveries' payloads in few queries. One query for each would cap a recovery's rate on ClickHouse.
type PayloadReader struct {
	log       Reader
	unread    []string
	read      [][]byte
	readAhead int
}

// NewPayloadReader runs no query.
func NewPayloadReader(log Reader, deliveries []*Delivery) *PayloadReader {
	r := &PayloadReader{log: log, readAhead: firstReadAhead}
	for _, d := range deliveries {
		r.unread = append(r.unread, d.EventRef)
	}
	return r
}

// Next returns the next delivery's payload, or ErrPayloadRemoved. Call it once for each delivery.
func (r *PayloadReader) Next(ctx context.Context) (payload []byte, err error) {
	if len(r.read) == 0 {
		if r.read, err = r.log.Payloads(ctx, r.unread[:min(len(r.unread), r.readAhead)], readAheadBytes); err != nil {
			r.read = nil
			return nil, err
		}
		r.unread, r.readAhead = r.unread[len(r.read):], min(2*len(r.read), maxReadAhead)
	}
	if payload, r.read = r.read[0], r.read[1:]; len(payload) == 0 {
		return nil, ErrPayloadRemoved
	}
	return payload, nil
}
