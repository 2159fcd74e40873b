// Package registrytest is a schema registry for tests. It has the part of Confluent's API that serializers and Hookferry use.
package registrytest

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
)

// Schema is what is registered. An empty Type means Avro; the others are PROTOBUF and JSON.
type Schema struct {
	Type       string         `json:"schemaType,omitempty"`
	Text       string         `json:"schema"`
	References []Reference    `json:"references,omitempty"`
	RuleSet    jsontext.Value `json:"ruleSet,omitzero"`
}

// Reference names a version of another subject. Versions count from 1.
type Reference struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Version int    `json:"version"`
}

// Registry is a running registry.
type Registry struct {
	URL string
	tb  testing.TB
	api *http.ServeMux

	mu sync.Mutex
	// schemas has the schema with id 1 first, and subjects the ids of each subject's versions.
	schemas  []Schema
	subjects map[string][]int
	failure  http.HandlerFunc
	requests int
}

// New starts a registry that stops with the test.
func New(tb testing.TB) *Registry {
	r := &Registry{tb: tb, subjects: map[string][]int{}}
	r.api = r.routes()
	server := httptest.NewServer(r)
	tb.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Config is the section of a config file that names this registry.
func (r *Registry) Config() string { return fmt.Sprintf("schema_registry: {url: %q}\n", r.URL) }

// Client returns a client with an empty cache.
func (r *Registry) Client() *registry.Client {
	r.tb.Helper()
	root, err := setting.Parse("hookferry.yaml", []byte(r.Config()))
	require.NoError(r.tb, err)
	section, _ := root.Lookup("schema_registry")
	client, err := registry.Read(section)
	require.NoError(r.tb, err)
	return client
}

// Register adds a version to a subject, and returns its id. The same schema always has the same id.
func (r *Registry) Register(subject string, s Schema) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.register(subject, s)
}

func (r *Registry) register(subject string, s Schema) int {
	id := r.idOf(s)
	if id == 0 {
		r.schemas = append(r.schemas, s)
		id = len(r.schemas)
	}
	if !slices.Contains(r.subjects[subject], id) {
		r.subjects[subject] = append(r.subjects[subject], id)
	}
	return id
}

func (r *Registry) idOf(s Schema) int {
	return 1 + slices.IndexFunc(r.schemas, func(other Schema) bool { return reflect.DeepEqual(s, other) })
}

// GUID returns the GUID of the schema with that id.
func GUID(id int) []byte {
	sum := sha256.Sum256(fmt.Append(nil, id))
	return sum[:16]
}

// Down drops the connection of every request, until Up.
func (r *Registry) Down() {
	r.Fail(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

// Refuse answers every request with that status, until Up.
func (r *Registry) Refuse(status int) {
	r.Fail(func(w http.ResponseWriter, _ *http.Request) { refuse(w, status, status) })
}

// Fail gives every request to the handler, until Up.
func (r *Registry) Fail(handler http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failure = handler
}

// Up ends a failure.
func (r *Registry) Up() { r.Fail(nil) }

// Requests counts the requests so far, failed ones too.
func (r *Registry) Requests() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// ServeHTTP lets a test put the registry behind a server of its own.
func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	r.requests++
	if failure := r.failure; failure != nil {
		r.mu.Unlock()
		failure(w, request)
		return
	}
	defer r.mu.Unlock()
	r.api.ServeHTTP(w, request)
}
