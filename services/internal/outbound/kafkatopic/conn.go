package kafkatopic

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

const (
	// maxResponseBytes is for all but metadata. kmsg can take a hundred times a hostile response's size to decode it.
	maxResponseBytes = 8 << 10
	// maxConnAge makes a busy endpoint notice a name that has moved, or a login that was revoked.
	maxConnAge = 5 * time.Minute
)

// The versions of Produce, from Kafka 0.11 to 4.x. The first has record headers. The last has error messages, and still has
// the fixed encoding that roundTrip reads.
const minProduceVersion, maxProduceVersion = 3, 8

var (
	errNotKafka = errors.New("the answer is not Kafka's protocol")
	formatter   = kmsg.NewRequestFormatter(kmsg.FormatterClientID("hookferry"))
)

// conn is a connection to one broker, used by one attempt at a time.
type conn struct {
	*egress.Conn
	address                             string
	correlation                         int32
	produceVersion, authenticateVersion int16
	expiresAt, idleSince                time.Time
}

func (p *producer) dial(ctx context.Context, broker string) (*conn, error) {
	dialled, err := p.connector.guard.Dial(ctx, egress.Target{Address: broker, Plaintext: p.settings.Plaintext, Identity: p.tls})
	if err != nil {
		return nil, err
	}
	return &conn{Conn: dialled, address: broker, expiresAt: time.Now().Add(maxConnAge)}, nil
}

// handshake agrees on the versions, and logs in.
func (c *conn) handshake(ctx context.Context, settings *credentials.Kafka) error {
	var versions kmsg.ApiVersionsResponse
	if err := c.call(ctx, kmsg.NewPtrApiVersionsRequest(), &versions); err != nil {
		return err
	}
	agree := func(key kmsg.Key, lowest, highest int16) int16 {
		i := slices.IndexFunc(versions.ApiKeys, func(k kmsg.ApiVersionsResponseApiKey) bool { return k.ApiKey == key.Int16() })
		if i < 0 || versions.ApiKeys[i].MaxVersion < lowest || versions.ApiKeys[i].MinVersion > highest {
			return -1
		}
		return min(versions.ApiKeys[i].MaxVersion, highest)
	}
	c.produceVersion, c.authenticateVersion = agree(kmsg.Produce, minProduceVersion, maxProduceVersion), agree(kmsg.SASLAuthenticate, 0, 1)
	needsLogin := settings.Mechanism() != ""
	switch {
	case c.produceVersion < 0, agree(kmsg.Metadata, metadataVersion, metadataVersion) < 0, needsLogin && c.authenticateVersion < 0:
		return errVersion
	case needsLogin:
		return c.logIn(ctx, settings)
	}
	return nil
}

func (c *conn) call(ctx context.Context, request kmsg.Request, response kmsg.Response) error {
	reply, err := c.roundTrip(ctx, request, maxResponseBytes)
	if err != nil {
		return err
	}
	if response.SetVersion(request.GetVersion()); response.ReadFrom(reply) != nil {
		return errNotKafka
	}
	return nil
}

// roundTrip returns the body of the response. If ctx ends first, it aborts the connection, and with it what is still unsent.
func (c *conn) roundTrip(ctx context.Context, request kmsg.Request, limit uint32) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, c.Abort)
	reply, err := c.exchange(request, limit)
	if !stop() {
		// Abort may still be on its way, and the connection must not be used again.
		c.expiresAt = time.Time{}
		if err != nil {
			return nil, ctx.Err()
		}
	}
	return reply, err
}

func (c *conn) exchange(request kmsg.Request, limit uint32) ([]byte, error) {
	c.correlation++
	if _, err := c.Write(formatter.AppendRequest(nil, request, c.correlation)); err != nil {
		return nil, err
	}
	var head [4]byte
	if _, err := io.ReadFull(c, head[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(head[:])
	if size < 4 || size > limit {
		return nil, fmt.Errorf("%w, or is longer than %d KiB", errNotKafka, limit>>10)
	}
	reply := make([]byte, size)
	if _, err := io.ReadFull(c, reply); err != nil {
		return nil, err
	}
	if int32(binary.BigEndian.Uint32(reply)) != c.correlation {
		return nil, errNotKafka
	}
	return reply[4:], nil
}
