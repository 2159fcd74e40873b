// Package registry converts records that a schema registry's serializer wrote to JSON.
//
// Decoding never waits for the network. For a schema that is not cached it returns a *Missing, and the caller chooses where
// to wait for it.
package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/singleflight"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
)

const (
	cacheBytes, resultCacheBytes, topicCacheBytes = 64 << 20, 32 << 20, 16 << 20
	// The keys that LongSerializer and a binary UUID make have these lengths, and may start with a zero byte.
	longBytes, uuidBytes = 8, 16
)

var (
	errNoValue   = errors.New("the record has no value")
	errNoFraming = errors.New("the value is not JSON, and has no schema id in front of it or in the header " + valuePart.header)
)

// Client decodes records with the schemas of one registry. It is safe for concurrent use.
type Client struct {
	api *api
	// results says which of the schemas an id stands for on a topic.
	results *cache[lookup, *lookupResult]
	schemas *cache[digest, *compiled]
	unknown *unknownIDs
	// knownTopics has the topics for which this is surely the right registry.
	knownTopics *cache[string, bool]
	contexts    contexts
	fetches     singleflight.Group
	now         func() time.Time
}

func newClient(c *config) *Client {
	return &Client{
		api: newAPI(c), results: newCache[lookup, *lookupResult](resultCacheBytes), schemas: newCache[digest, *compiled](cacheBytes),
		unknown: newUnknownIDs(), knownTopics: newCache[string, bool](topicCacheBytes), now: time.Now,
	}
}

// Value returns the record's value as JSON. An error other than a *Missing is the reason for a dead letter.
// The record must have the topic that it was first written to.
func (c *Client) Value(record *kgo.Record) ([]byte, error) {
	if record.Value == nil {
		return nil, errNoValue
	}
	f, framed, err := valuePart.frameOf(record, record.Value)
	if err != nil {
		return nil, err
	}
	if framed {
		return c.decode(f, record.Timestamp)
	}
	// JSON needs no schema, so it is read in any framing. That lets a topic move from JSON to Avro.
	body, err := event.Unframe(bytes.TrimPrefix(record.Value, []byte("\uFEFF")))
	if err == nil && !isJSON(body) {
		return nil, errNoFraming
	}
	return body, err
}

// Key returns the record's key as JSON, if a registry's serializer wrote it. Its errors are like those of Value.
func (c *Client) Key(record *kgo.Record) (json []byte, framed bool, err error) {
	if record.Key == nil {
		return nil, false, nil
	}
	f, framed, err := keyPart.frameOf(record, record.Key)
	if err != nil {
		return nil, true, err
	}
	maybeBinary := len(record.Key) == longBytes || len(record.Key) == uuidBytes
	if !framed {
		return foreignKey(record.Key, maybeBinary)
	}
	f.maybeBinary = maybeBinary && !f.inHeader
	json, err = c.decode(f, record.Timestamp)
	if f.maybeBinary && errors.Is(err, errNotFound) {
		return nil, false, nil
	}
	return json, true, err
}

// foreignKey reads JSON in another registry's framing, and refuses anything else in one.
func foreignKey(key []byte, maybeBinary bool) (json []byte, framed bool, err error) {
	framing, body := event.FramingOf(key)
	switch {
	case isJSON(body):
		return body, true, nil
	case framing == "" || framing == event.ConfluentFraming || maybeBinary:
		return nil, false, nil
	}
	return nil, true, fmt.Errorf("the key has %s, which is not read; have the producer use Confluent's framing", framing)
}

// Defaults returns the columns' defaults if Value has read a change event of Debezium from the record, and otherwise nil.
func (c *Client) Defaults(record *kgo.Record) debezium.Defaults {
	f, _, _ := valuePart.frameOf(record, record.Value)
	if _, s := c.cached(f.lookup); s != nil {
		return s.defaults
	}
	return nil
}

// cached returns a result with its schema, a result with an error, or nothing.
func (c *Client) cached(l lookup) (*lookupResult, *compiled) {
	a := c.results.get(l)
	switch {
	case a == nil || !a.fallbackUntil.IsZero() && c.now().After(a.fallbackUntil):
		return nil, nil
	case a.err != nil:
		return a, nil
	}
	if s := c.schemas.get(a.schema); s != nil {
		return a, s
	}
	return nil, nil
}

func (c *Client) decode(f frame, written time.Time) ([]byte, error) {
	a, s := c.cached(f.lookup)
	if a == nil {
		if err := c.unknown.check(f, c.now()); err != nil {
			return nil, err
		}
		return nil, &Missing{client: c, lookup: f.lookup, written: written, isImplausible: c.unknown.isImplausible(f)}
	}
	if a.err != nil {
		return nil, a.err
	}
	json, err := s.decode(f)
	switch {
	case a.isForeign:
		return foreignSchemasKey(f, json, err)
	case err != nil && !a.isTrusted.Load():
		return nil, &Missing{client: c, lookup: f.lookup, mismatch: a}
	case err != nil:
		return nil, fmt.Errorf("the %s does not fit schema %s: %w", f.part.name, f.id.text(), err)
	case !a.isTrusted.Load():
		a.isTrusted.Store(true)
		c.markKnown(f.topic)
	}
	return json, nil
}

// foreignSchemasKey judges a key that may be binary, and names a schema of other topics. A copied topic has such keys.
// A UUID all but never fits a schema by chance, but a long does.
func foreignSchemasKey(f frame, json []byte, mismatch error) ([]byte, error) {
	switch {
	case mismatch != nil:
		return nil, errNotFound
	case len(f.body) < longBytes:
		return nil, fmt.Errorf("the key may be a long, or be written with schema %s of another topic; "+
			"set key_format to long, or register that schema under the subject %s", f.id.text(), f.subject())
	}
	return json, nil
}

// Open reads the secrets and the certificates, so that a service that needs them can fail at its start.
func (c *Client) Open() error {
	config := c.api.config
	secrets := []secret{config.username, config.password, config.bearerToken}
	if config.oauth != nil {
		secrets = append(secrets, config.oauth.clientID, config.oauth.clientSecret)
	}
	for _, s := range secrets {
		if _, err := s.value(); err != nil {
			return err
		}
	}
	if _, err := config.servers(); err != nil {
		return err
	}
	_, err := c.api.httpClient()
	return err
}

// Check verifies that the URL is a registry's, and that it accepts the credentials.
func (c *Client) Check(ctx context.Context) error {
	if _, err := get[[]string](ctx, c.api, "/schemas/types"); err != nil {
		return fmt.Errorf("the schema registry: %w", err)
	}
	return nil
}

// URL names the registry's servers, without credentials. It is empty if they are in a secret that cannot be read.
func (c *Client) URL() string {
	servers, _ := c.api.config.servers()
	addresses := make([]string, len(servers))
	for i, server := range servers {
		addresses[i] = addressOf(server)
	}
	return strings.Join(addresses, ", ")
}
