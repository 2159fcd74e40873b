package registry

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// Confluent's framing is one of these bytes, and then an id of 4 bytes or a GUID of 16.
const magicID, magicGUID = 0, 1

// part is the value or the key of a record.
type part struct {
	name string
	// header holds the framing, if the serializer does not put it in front.
	header string
	// apicurio starts the names of the headers in which Apicurio's serializers name a schema.
	apicurio string
}

var (
	valuePart = &part{"value", "__value_schema_id", "apicurio.value."}
	keyPart   = &part{"key", "__key_schema_id", "apicurio.key."}
)

// schemaID is a number, or else a GUID.
type schemaID struct {
	number int32
	guid   [16]byte
}

func (id schemaID) text() string {
	if g := id.guid; id.number == 0 {
		return fmt.Sprintf("%x-%x-%x-%x-%x", g[:4], g[4:6], g[6:8], g[8:10], g[10:])
	}
	return strconv.Itoa(int(id.number))
}

// lookup is a question to the registry. It has the topic, because each of a registry's contexts has its own ids, and the
// registry finds the right context by the subject.
type lookup struct {
	id    schemaID
	topic string
	part  *part
	// maybeBinary is true for a key as long as a long or a UUID, which may only look framed.
	maybeBinary bool
}

func (l lookup) subject() string { return l.topic + "-" + l.part.name }

// frame is a value or a key, taken apart.
type frame struct {
	lookup
	// body is what follows the id. With the id in a header, Protobuf's message indexes are there too, in afterID.
	body, afterID []byte
	inHeader      bool
}

// frameOf finds Confluent's framing, in a header first, as Confluent's deserializers do.
func (p *part) frameOf(record *kgo.Record, data []byte) (f frame, framed bool, err error) {
	f.topic, f.part = record.Topic, p
	var header []byte
	var foreign string
	for _, h := range record.Headers {
		if h.Key == p.header {
			header = h.Value
		} else if foreign == "" {
			foreign = p.foreignRegistry(h)
		}
	}
	switch {
	case header != nil:
		f.body, f.inHeader = data, true
		if f.id, f.afterID, framed = cutID(header); !framed {
			return f, true, fmt.Errorf("the header %s holds neither a schema's id nor its GUID", p.header)
		}
	case foreign != "" && !isJSON(data):
		// Bare Avro may start with a zero byte, and must not be taken for Confluent's framing.
		return f, true, fmt.Errorf("the %s has its schema's id in %s, which is not read; have the producer use Confluent's framing", p.name, foreign)
	default:
		f.id, f.body, framed = cutID(data)
	}
	return f, framed, nil
}

// cutID takes no id of 0, which is how Apicurio's id of 8 bytes starts, and no negative one.
func cutID(data []byte) (id schemaID, rest []byte, ok bool) {
	switch {
	case len(data) >= 5 && data[0] == magicID:
		id.number = int32(binary.BigEndian.Uint32(data[1:]))
		return id, data[5:], id.number > 0
	case len(data) > len(id.guid) && data[0] == magicGUID:
		return id, data[1+copy(id.guid[:], data[1:]):], true
	}
	return id, nil, false
}

// foreignRegistry describes a header in which another registry's serializer names the schema.
func (p *part) foreignRegistry(h kgo.RecordHeader) string {
	if name, ok := strings.CutPrefix(h.Key, p.apicurio); ok {
		switch name {
		case "globalId", "contentId", "contentHash", "artifactId":
			return "Apicurio's header " + h.Key
		}
	}
	if p == valuePart && strings.EqualFold(h.Key, "content-type") && bytes.HasPrefix(h.Value, []byte("avro/binary+")) {
		return "the content-type header of Azure Schema Registry"
	}
	return ""
}

// isJSON takes only an object, an array or a string, because a few bytes of Avro can pass for a number.
func isJSON(data jsontext.Value) bool {
	kind := data.Kind()
	return (kind == '{' || kind == '[' || kind == '"') && data.IsValid(eventrule.JSONOptions...)
}
