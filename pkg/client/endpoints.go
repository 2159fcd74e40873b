package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// Endpoint is a tenant's URL and what it subscribes to.
type Endpoint struct {
	ID     string `json:"id"`
	Tenant string `json:"tenant"`
	// URL has its password masked, and Headers their values. For a key that is not admin, the URL's path and query are masked too.
	URL            string            `json:"url"`
	Headers        map[string]string `json:"headers"`
	EventTypes     []string          `json:"event_types"`
	Filter         string            `json:"filter"`
	Profile        string            `json:"profile"`
	Description    string            `json:"description"`
	ExternalID     string            `json:"external_id"`
	ContactEmail   string            `json:"contact_email"`
	MaxConcurrency int               `json:"max_concurrency"`
	RateLimit      float64           `json:"rate_limit"`
	// PayloadVersion is empty if there are no versions.
	PayloadVersion string `json:"payload_version"`
	Transform      string `json:"transform"`
	// Kind is pull, sqs or kafka, and then URL is empty. It is empty for http.
	Kind    string `json:"kind"`
	Ordered bool   `json:"ordered"`
	// These are nil unless the endpoint has them.
	Batch  *Batch  `json:"batch"`
	OAuth2 *OAuth2 `json:"oauth2"`
	TLS    *TLS    `json:"tls"`
	SQS    *SQS    `json:"sqs"`
	Kafka  *Kafka  `json:"kafka"`
	// PullURL is what a pull endpoint's consumers call.
	PullURL string `json:"pull_url"`
	// Secret and PullToken are only set by CreateEndpoint.
	Secret    string `json:"secret"`
	PullToken string `json:"pull_token"`
	// PublicKey verifies its requests if the signature is ed25519.
	PublicKey string `json:"public_key"`
	// GraceEndsAt is set while its deliveries are held back after a burst of failures.
	GraceEndsAt time.Time `json:"grace_ends_at"`
	// OverlapEndsAt is when the secret from before the last rotation stops signing.
	OverlapEndsAt time.Time `json:"overlap_ends_at"`
	// CredentialsError is damaged or unknown_key if the URL, headers and secret cannot be decrypted. URL and Headers are then empty.
	CredentialsError string `json:"credentials_error"`

	// Status is enabled, disabled or paused.
	Status              string    `json:"status"`
	ConsecutiveFailures int       `json:"consecutive_failures"`
	DisabledReason      string    `json:"disabled_reason"`
	DisabledAt          time.Time `json:"disabled_at"`
	PausedAt            time.Time `json:"paused_at"`
	Backlog             Backlog   `json:"backlog"`
	CreatedAt           time.Time `json:"created_at"`
	UpdatedAt           time.Time `json:"updated_at"`
}

// Backlog is the deliveries that wait for their turn at an endpoint.
type Backlog struct {
	Count  int64     `json:"count"`
	Since  time.Time `json:"since"`
	Reason string    `json:"reason"`
}

// EndpointSettings holds the settings to change; a nil field is left unchanged.
// An empty value, such as new(""), []string{} or &BatchSettings{}, clears a setting.
type EndpointSettings struct {
	// URL is required to create an endpoint of the kind http.
	URL *string `json:"url,omitzero"`
	// EventTypes are names, and patterns such as order.*. None means all.
	EventTypes []string `json:"event_types,omitzero"`
	// Filter is a CEL expression over type and data.
	Filter       *string           `json:"filter,omitzero"`
	Profile      *string           `json:"profile,omitzero"`
	Description  *string           `json:"description,omitzero"`
	ExternalID   *string           `json:"external_id,omitzero"`
	ContactEmail *string           `json:"contact_email,omitzero"`
	Headers      map[string]string `json:"headers,omitzero"`
	// Secret is generated if a new endpoint has none.
	Secret         *string `json:"secret,omitzero"`
	MaxConcurrency *int    `json:"max_concurrency,omitzero"`
	// RateLimit is in requests a second.
	RateLimit *float64 `json:"rate_limit,omitzero"`
	// PayloadVersion is the newest if a new endpoint has none. It cannot be cleared.
	PayloadVersion *string `json:"payload_version,omitzero"`
	// Transform is a CEL expression over id, type, occurred_at and data, whose result is the whole body.
	Transform *string `json:"transform,omitzero"`
	// Kind is http, pull, sqs or kafka. It is http if a new endpoint has none, and cannot change.
	Kind *string `json:"kind,omitzero"`
	// Ordered holds an event back until the one before it with the same ordering key has ended.
	Ordered *bool           `json:"ordered,omitzero"`
	Batch   *BatchSettings  `json:"batch,omitzero"`
	OAuth2  *OAuth2Settings `json:"oauth2,omitzero"`
	TLS     *TLSSettings    `json:"tls,omitzero"`
	// SQS and Kafka are required to create an endpoint of their kind.
	SQS   *SQSSettings   `json:"sqs,omitzero"`
	Kafka *KafkaSettings `json:"kafka,omitzero"`
}

// EndpointFilter narrows a list. An empty field matches all.
type EndpointFilter struct {
	ExternalID string
}

// CreateEndpoint returns the endpoint with its secret. It gets every event that is published from then on.
func (c *Client) CreateEndpoint(ctx context.Context, tenant string, settings EndpointSettings) (Endpoint, error) {
	return callWith[Endpoint](ctx, c, c.inTenant(http.MethodPost, tenant, "endpoints"), settings)
}

// Endpoints lists a tenant's endpoints, newest first.
func (c *Client) Endpoints(ctx context.Context, tenant string, filter EndpointFilter) iter.Seq2[Endpoint, error] {
	return list[Endpoint](ctx, c, c.inTenant(http.MethodGet, tenant, "endpoints"), map[string]string{"external_id": filter.ExternalID})
}

// Endpoint reads an endpoint.
func (c *Client) Endpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.inTenant(http.MethodGet, tenant, "endpoints", id))
}

// FindEndpoint reads an endpoint by its id alone, in any case. It needs a key without a tenant.
// An endpoint that receives notices has the tenant "hookferry"; use [Client.Notices] to act on it.
func (c *Client) FindEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, request{method: http.MethodGet, path: []string{"endpoints", id}})
}

// UpdateEndpoint changes the settings that are given. Pending retries use the new ones.
func (c *Client) UpdateEndpoint(ctx context.Context, tenant, id string, settings EndpointSettings) (Endpoint, error) {
	return callWith[Endpoint](ctx, c, c.inTenant(http.MethodPatch, tenant, "endpoints", id), settings)
}

// DeleteEndpoint also ends the endpoint's pending deliveries as failed.
func (c *Client) DeleteEndpoint(ctx context.Context, tenant, id string) error {
	_, err := c.do(ctx, c.inTenant(http.MethodDelete, tenant, "endpoints", id))
	return err
}
