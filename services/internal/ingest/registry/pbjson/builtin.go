package pbjson

import (
	_ "embed"
	"errors"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

var (
	//go:embed builtin/google_type.proto
	googleTypes string
	//go:embed builtin/confluent_type.proto
	confluentTypes string
)

// builtIn has the types that a schema may use without a reference.
var builtIn = sync.OnceValues(func() (*protoregistry.Files, error) {
	files := new(protoregistry.Files)
	for _, file := range []protoreflect.FileDescriptor{
		anypb.File_google_protobuf_any_proto, apipb.File_google_protobuf_api_proto, descriptorpb.File_google_protobuf_descriptor_proto,
		durationpb.File_google_protobuf_duration_proto, emptypb.File_google_protobuf_empty_proto,
		fieldmaskpb.File_google_protobuf_field_mask_proto, sourcecontextpb.File_google_protobuf_source_context_proto,
		structpb.File_google_protobuf_struct_proto, timestamppb.File_google_protobuf_timestamp_proto,
		typepb.File_google_protobuf_type_proto, wrapperspb.File_google_protobuf_wrappers_proto,
	} {
		if err := files.RegisterFile(file); err != nil {
			return nil, err
		}
	}
	s := &Schema{files: fileSet{own: files}}
	_, googleErr := s.add(File{"built-in google.type", googleTypes})
	_, confluentErr := s.add(File{"built-in confluent.type", confluentTypes})
	return files, errors.Join(googleErr, confluentErr)
})

// fileSet finds types among a schema's own files, and then among the built-in ones.
type fileSet struct{ own, builtIn *protoregistry.Files }

func (s fileSet) FindFileByPath(path string) (protoreflect.FileDescriptor, error) {
	if file, err := s.own.FindFileByPath(path); err == nil {
		return file, nil
	}
	return s.builtIn.FindFileByPath(path)
}

func (s fileSet) FindDescriptorByName(name protoreflect.FullName) (protoreflect.Descriptor, error) {
	if found, err := s.own.FindDescriptorByName(name); err == nil {
		return found, nil
	}
	return s.builtIn.FindDescriptorByName(name)
}

func (s fileSet) message(name string) (protoreflect.MessageDescriptor, bool) {
	found, _ := s.FindDescriptorByName(protoreflect.FullName(name))
	message, ok := found.(protoreflect.MessageDescriptor)
	return message, ok
}

func (s fileSet) paths() (paths []string) {
	for _, files := range []*protoregistry.Files{s.own, s.builtIn} {
		files.RangeFiles(func(file protoreflect.FileDescriptor) bool {
			paths = append(paths, file.Path())
			return true
		})
	}
	return paths
}
