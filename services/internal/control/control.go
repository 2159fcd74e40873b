// Package control holds the operations that people and programs ask for, with one type for each noun.
// The API, the portal, the console and the jobs all call them, so each rule is written once.
//
// A noun's type is in the file of its name, such as endpoints.go, and each of its further jobs is in a file such as endpoint_import.go.
package control

import (
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// Operations has one field for each group of operations. Each is safe for concurrent use.
type Operations struct {
	Audit       *Audit
	DeadLetters *DeadLetters
	Deliveries  *Deliveries
	Endpoints   *Endpoints
	Events      *Events
	EventTypes  *EventTypes
	Keys        *Keys
	Links       *Links
	Overview    *Overview
	Payloads    *Payloads
	Pulls       *Pulls
	Recoveries  *Recoveries
	Repairs     *Repairs
	Search      *Search
	Sessions    *Sessions
	Stories     *Stories
	Tenants     *Tenants

	tenantNames *tenantNameCache
	maxReadTime time.Duration
}

// Config is the dependencies and settings of all operations.
type Config struct {
	Kafka    *kafka.Writer
	Store    *store.Store
	Redis    *redis.Store
	Vault    *vault.Vault
	Profiles *profile.Set
	Guard    *egress.Guard
	Outbound outbound.Connector
	Catalog  *eventtype.Catalog
	Versions *version.List
	Sources  []*source.Source
	Tracer   *tracing.Tracer
	// EndpointCache may be nil. Otherwise Pulls shares it with the other services of the process.
	EndpointCache *endpointcache.Cache
	// MaxEndpoints is the limit for one tenant.
	MaxEndpoints int
	// EndpointKinds are those that a new endpoint can have. None means http and pull.
	EndpointKinds []endpoint.Kind
	// DefaultConcurrency applies to the endpoints that set no max_concurrency.
	DefaultConcurrency int
	// MaxReadTime is how long one request may read from the database.
	MaxReadTime time.Duration
	// PublicURL is where browsers reach the portal.
	PublicURL string
	SignIn    SignInSettings
	Log       *slog.Logger
}

// New gives each group of operations only what it uses.
func New(c Config) *Operations {
	audit := &Audit{store: c.Store.Audit, log: c.Log}
	deadLetters := newDeadLetters(c, audit)
	endpoints := &Endpoints{
		DefaultConcurrency: c.DefaultConcurrency, store: c.Store.Endpoints, auditStore: c.Store.Audit, backlog: c.Store.Backlogs(),
		deliveryLog: c.Store.Log, redis: c.Redis, vault: c.Vault, profiles: c.Profiles, guard: c.Guard, maxPerTenant: c.MaxEndpoints, log: c.Log,
		payloadVersions: c.Versions, kafka: c.Kafka, kinds: c.EndpointKinds, publicURL: c.PublicURL,
	}
	eventTypes := &EventTypes{Catalog: c.Catalog, Versions: c.Versions, deliveryLog: c.Store.Log}
	pulls := newPulls(c, endpoints)
	keys := &Keys{store: c.Store.Keys, audit: audit}
	sessions := &Sessions{settings: c.SignIn, store: c.Store.Sessions, keys: keys, audit: audit}
	ops := &Operations{
		Audit:       audit,
		DeadLetters: deadLetters,
		Deliveries: &Deliveries{
			deliveryLog: shownLog{c.Store.Log, endpoints}, kafka: c.Kafka, endpoints: endpoints, vault: c.Vault, profiles: c.Profiles,
			cancellations: c.Store.Cancellations, keyQueue: c.Store.KeyQueue, audit: audit, eventTypes: eventTypes, pulls: pulls, outbound: c.Outbound, log: c.Log,
		},
		Endpoints:  endpoints,
		Events:     &Events{kafka: c.Kafka, redis: c.Redis, versions: c.Versions, tracer: c.Tracer, log: c.Log},
		EventTypes: eventTypes,
		Keys:       keys,
		Links:      &Links{PublicURL: c.PublicURL, store: c.Store.Links, sessions: sessions, audit: audit, maxReadTime: c.MaxReadTime},
		Payloads:   &Payloads{store: c.Store},
		Pulls:      pulls,
		Recoveries: &Recoveries{
			store: c.Store.Recoveries, deliveryLog: c.Store.Log, kafka: c.Kafka, endpoints: endpoints, profiles: c.Profiles,
			audit: audit, maxReadTime: c.MaxReadTime,
		},
		Repairs:     &Repairs{store: c.Store.Repairs, deadLetters: deadLetters, audit: audit},
		Sessions:    sessions,
		Tenants:     &Tenants{erasures: c.Store.Erasures, endpoints: endpoints},
		tenantNames: &tenantNameCache{store: c.Store.Endpoints},
		maxReadTime: c.MaxReadTime,
	}
	ops.Overview, ops.Search, ops.Stories = newOverview(c, ops), newSearch(c, ops), newStories(c, ops)
	return ops
}
