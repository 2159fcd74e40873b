// Package pbjson converts Protobuf to its canonical JSON, with the schema's field names. Unlike protojson it always gives the
// same bytes, builds no message in memory, and knows Confluent's decimal.
package pbjson

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/bufbuild/protocompile/options"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// memoryPerByte is about how much more a linked descriptor takes than its encoding.
const memoryPerByte = 30

// File is a schema that another imports by that name.
type File struct{ Name, Text string }

// Schema is a compiled file with all that it imports. It is safe for concurrent use.
type Schema struct {
	file  protoreflect.FileDescriptor
	files fileSet
	// hidesEntries is true if the schema's text does not spell out the entry type of each map.
	hidesEntries bool
	memory       int
}

// Memory estimates the bytes that the schema takes.
func (s *Schema) Memory() int { return s.memory }

// Compile prepares a schema, which is .proto text or a descriptor in base64. Each reference comes after those that it imports.
func Compile(text string, references ...File) (*Schema, error) {
	common, err := builtIn()
	if err != nil {
		return nil, err
	}
	s := &Schema{files: fileSet{new(protoregistry.Files), common}, hidesEntries: isSource(text) && !strings.Contains(text, "map_entry")}
	for _, reference := range references {
		if _, err := s.files.FindFileByPath(reference.Name); err == nil {
			continue
		}
		if _, err := s.add(reference); err != nil {
			return nil, err
		}
	}
	s.file, err = s.add(File{"the schema", text})
	return s, err
}

// add links a file against all before it, whatever it imports. So an import that only declares options, such as
// confluent/meta.proto, need not be known.
func (s *Schema) add(f File) (protoreflect.FileDescriptor, error) {
	parsed, err := parse(f)
	if err != nil {
		return nil, err
	}
	parsed.Name, parsed.Dependency = &f.Name, s.files.paths()
	parsed.PublicDependency, parsed.WeakDependency, parsed.OptionDependency = nil, nil, nil
	parsed.Service, parsed.Extension, parsed.SourceCodeInfo = nil, nil, nil
	dropExtensions(parsed.GetMessageType())
	s.memory += memoryPerByte * proto.Size(parsed)
	linked, err := protodesc.NewFile(parsed, s.files)
	if err == nil {
		err = s.files.own.RegisterFile(linked)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return linked, nil
}

func dropExtensions(messages []*descriptorpb.DescriptorProto) {
	for _, message := range messages {
		message.Extension = nil
		dropExtensions(message.GetNestedType())
	}
}

// isSource relies on base64 having neither character, and on every statement of a .proto file having one.
func isSource(text string) bool { return strings.ContainsAny(text, ";{") }

func parse(f File) (*descriptorpb.FileDescriptorProto, error) {
	if !isSource(f.Text) {
		file := new(descriptorpb.FileDescriptorProto)
		encoded, err := base64.StdEncoding.DecodeString(f.Text)
		if err != nil || proto.Unmarshal(encoded, file) != nil {
			return nil, fmt.Errorf("%s is neither a .proto file nor a descriptor", f.Name)
		}
		return file, nil
	}
	handler := reporter.NewHandler(nil)
	tree, err := parser.Parse(f.Name, strings.NewReader(f.Text), handler)
	if err != nil {
		return nil, err
	}
	// The parser's checks would refuse "option map_entry", which Confluent's registry writes. Linking has checks of its own.
	result, err := parser.ResultFromAST(tree, false, handler)
	if err != nil {
		return nil, err
	}
	_, err = options.InterpretUnlinkedOptions(result)
	return result.FileDescriptorProto(), err
}
