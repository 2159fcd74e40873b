package pbjson

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// maxIndexes is deeper than Protobuf lets messages be nested.
const maxIndexes = 100

var errBadIndexes = errors.New("the schema's id is not followed by message indexes, as it is in Confluent's framing")

// Message is one of a schema's message types.
type Message struct {
	descriptor protoreflect.MessageDescriptor
	files      fileSet
}

// CutMessage reads what follows a schema's id, which says which of the schema's messages was written.
func (s *Schema) CutMessage(data []byte) (m Message, rest []byte, err error) {
	m.files = s.files
	if m.descriptor, rest = s.cutName(data); m.descriptor != nil {
		return m, rest, nil
	}
	var room [4]int64
	indexes, rest, ok := cutIndexes(room[:0], data)
	if !ok {
		return m, nil, errBadIndexes
	}
	m.descriptor = s.messageAt(indexes, true)
	if len(indexes) > 1 && s.hidesEntries {
		// Serializers disagree on whether the hidden entry type of a map counts.
		if other := s.messageAt(indexes, false); m.descriptor == nil {
			m.descriptor = other
		} else if other != nil && other != m.descriptor {
			return m, nil, fmt.Errorf("its message indexes may mean %s or %s; declare those before the maps beside them",
				m.descriptor.FullName(), other.FullName())
		}
	}
	if m.descriptor == nil {
		return m, nil, fmt.Errorf("the schema has no message at the indexes %d", slices.Clone(indexes))
	}
	return m, rest, nil
}

// cutName reads what Apicurio's serializer writes in place of indexes: a short message whose only field is a name.
func (s *Schema) cutName(data []byte) (protoreflect.MessageDescriptor, []byte) {
	const nameTag = 1<<3 | byte(protowire.BytesType)
	reference, size := protowire.ConsumeBytes(data)
	if len(reference) < 3 || reference[0] != nameTag || int(reference[1]) != len(reference)-2 {
		return nil, nil
	}
	return s.file.Messages().ByName(protoreflect.Name(reference[2:])), data[size:]
}

// cutIndexes reads a count and that many indexes, in zigzag varints. A count of 0 is short for the first message.
func cutIndexes(indexes []int64, data []byte) (_ []int64, rest []byte, ok bool) {
	count, size := binary.Varint(data)
	if size <= 0 || count < 0 || count > maxIndexes {
		return nil, nil, false
	}
	if data = data[size:]; count == 0 {
		return append(indexes, 0), data, true
	}
	for range count {
		index, size := binary.Varint(data)
		if size <= 0 {
			return nil, nil, false
		}
		indexes, data = append(indexes, index), data[size:]
	}
	return indexes, data, true
}

func (s *Schema) messageAt(indexes []int64, countEntries bool) (found protoreflect.MessageDescriptor) {
	messages := s.file.Messages()
	for _, index := range indexes {
		if found = nth(messages, index, countEntries); found == nil || found.IsMapEntry() {
			return nil
		}
		messages = found.Messages()
	}
	return found
}

func nth(messages protoreflect.MessageDescriptors, n int64, countEntries bool) protoreflect.MessageDescriptor {
	for i := range messages.Len() {
		if message := messages.Get(i); countEntries || !message.IsMapEntry() {
			if n == 0 {
				return message
			}
			n--
		}
	}
	return nil
}
