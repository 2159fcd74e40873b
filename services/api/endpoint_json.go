package api

import (
	"maps"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Endpoint is a tenant's URL and what it subscribes to.
type Endpoint struct {
	EndpointState
	URL            string            `json:"url" doc:"With its password masked. Unless the key is admin, only the origin, and /******** in place of any rest."`
	EventTypes     []string          `json:"event_types" nullable:"false"`
	Profile        string            `json:"profile"`
	Description    string            `json:"description"`
	Headers        map[string]string `json:"headers" doc:"With the values masked."`
	MaxConcurrency int               `json:"max_concurrency" doc:"0 for a pull endpoint."`
	RateLimit      *float64          `json:"rate_limit"`
	Filter         *string           `json:"filter"`
	PayloadVersion *string           `json:"payload_version" doc:"Null if there are no versions, and for notices."`
	Transform      *string           `json:"transform"`
	ExternalID     *string           `json:"external_id"`
	ContactEmail   *string           `json:"contact_email"`
	Kind           string            `json:"kind,omitempty" doc:"pull, sqs or kafka, and then url is empty. Absent for http."`
	Ordered        bool              `json:"ordered,omitempty"`
	Batch          *Batch            `json:"batch,omitempty"`
	OAuth2         *OAuth2           `json:"oauth2,omitempty"`
	TLS            *TLS              `json:"tls,omitempty"`
	SQS            *SQS              `json:"sqs,omitempty"`
	Kafka          *Kafka            `json:"kafka,omitempty"`
}

// EndpointState is the read-only fields. A PATCH may include them, and they are ignored.
type EndpointState struct {
	ID                  string     `json:"id" readOnly:"true"`
	Tenant              string     `json:"tenant" readOnly:"true"`
	Status              string     `json:"status" readOnly:"true" enum:"enabled,disabled,paused" doc:"One that is both paused and disabled shows as disabled."`
	ConsecutiveFailures int        `json:"consecutive_failures" readOnly:"true"`
	DisabledReason      *string    `json:"disabled_reason" readOnly:"true" doc:"too_many_failures, disabling_status, manual or suspended."`
	DisabledAt          *time.Time `json:"disabled_at" readOnly:"true"`
	PausedAt            *time.Time `json:"paused_at" readOnly:"true"`
	GraceEndsAt         *time.Time `json:"grace_ends_at" readOnly:"true" doc:"Set while a burst of failures has deliveries held back. It is not disabled for its count before then."`
	PublicKey           *string    `json:"public_key" readOnly:"true" doc:"Verifies its requests. Null unless the signature is ed25519."`
	OverlapEndsAt       *time.Time `json:"overlap_ends_at" readOnly:"true" doc:"Until then, the secret from before the last rotation signs too."`
	CredentialsError    *string    `json:"credentials_error" readOnly:"true" doc:"damaged or unknown_key, if the credentials cannot be decrypted. url and headers are then empty, and oauth2, tls, sqs and kafka absent."`
	Backlog             *Backlog   `json:"backlog" readOnly:"true" doc:"Null unless deliveries wait for more than a moment."`
	PullURL             string     `json:"pull_url,omitempty" readOnly:"true" doc:"Only for a pull endpoint. Its consumers call /receive and /ack under it."`
	CreatedAt           time.Time  `json:"created_at" readOnly:"true"`
	UpdatedAt           time.Time  `json:"updated_at" readOnly:"true"`
}

// Backlog is the deliveries that wait for their turn at an endpoint.
type Backlog struct {
	_      struct{}  `nullable:"true"`
	Count  int64     `json:"count"`
	Since  time.Time `json:"since" doc:"When the first in line began to wait."`
	Reason string    `json:"reason" enum:"paused,retry_after,network_outage,internal_error,endpoint_failing,rate_limit,max_concurrency,endpoint_disabled,ordering,awaiting_pull,short_of_slots"`
}

// CreatedEndpoint is the response to a create. No other response includes the secret with the endpoint.
type CreatedEndpoint struct {
	Endpoint
	Secret    string `json:"secret"`
	PullToken string `json:"pull_token,omitempty" doc:"Only for a pull endpoint."`
}

// EndpointOptions are the optional settings. One that is absent or null is left as it is.
type EndpointOptions struct {
	EventTypes     *[]string          `json:"event_types,omitempty" doc:"Names, and patterns in which * matches any run of characters. Empty means all."`
	Profile        *string            `json:"profile,omitempty" doc:"The delivery contract. The operator's default if absent."`
	Description    *string            `json:"description,omitempty"`
	Headers        *map[string]string `json:"headers,omitempty" doc:"Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again."`
	Secret         *string            `json:"secret,omitempty" doc:"Your own signing secret, of 8-256 bytes. Made if absent."`
	MaxConcurrency *int               `json:"max_concurrency,omitempty" doc:"Requests in flight, at most 1000. 0 is the operator's default."`
	RateLimit      *float64           `json:"rate_limit,omitempty" doc:"Requests a second, from 0.1. 0 is no limit."`
	Filter         *string            `json:"filter,omitempty" doc:"A CEL expression over type and data that an event must satisfy. Empty is none."`
	PayloadVersion *string            `json:"payload_version,omitempty" doc:"The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest."`
	Transform      *string            `json:"transform,omitempty" doc:"A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none."`
	ExternalID     *string            `json:"external_id,omitempty" doc:"Your own name for the endpoint, unique within its tenant. Empty is none."`
	ContactEmail   *string            `json:"contact_email,omitempty" doc:"One address that is told when the endpoint fails. Empty is none."`
	Kind           *string            `json:"kind,omitempty" doc:"http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change."`
	Ordered        *bool              `json:"ordered,omitempty" doc:"An event is not sent until the one before it with the same ordering_key has ended."`
	Batch          *BatchOptions      `json:"batch,omitempty" doc:"Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none."`
	OAuth2         *OAuth2Options     `json:"oauth2,omitempty" doc:"Send a token from the client credentials grant. Empty is none."`
	TLS            *TLSOptions        `json:"tls,omitempty" doc:"A client certificate, and the authorities to trust. Empty is none."`
	SQS            *SQSOptions        `json:"sqs,omitempty" doc:"Required for the kind sqs."`
	Kafka          *KafkaOptions      `json:"kafka,omitempty" doc:"Required for the kind kafka."`
}

// NewEndpoint is the body of a create.
type NewEndpoint struct {
	URL *string `json:"url,omitempty" example:"https://example.com/webhooks" doc:"Required for the kind http. An https URL. http is accepted only where the operator allows it."`
	EndpointOptions
}

// EndpointPatch is the body of a PATCH.
type EndpointPatch struct {
	URL *string `json:"url,omitempty" doc:"A masked URL keeps what is stored, and so does a masked password at the same origin."`
	EndpointOptions
	EndpointState
}

func (o EndpointOptions) settings(url *string) control.Settings {
	return control.Settings{
		URL: url, EventTypes: o.EventTypes, Profile: o.Profile, Description: o.Description,
		Headers: o.Headers, Secret: o.Secret, MaxConcurrency: o.MaxConcurrency, RateLimit: o.RateLimit,
		Filter: o.Filter, PayloadVersion: o.PayloadVersion, Transform: o.Transform, ExternalID: o.ExternalID, ContactEmail: o.ContactEmail,
		Kind: o.Kind, Ordered: o.Ordered, Batch: o.Batch.settings(), OAuth2: (*control.OAuth2Settings)(o.OAuth2), TLS: o.TLS.settings(),
		SQS: (*control.SQSSettings)(o.SQS), Kafka: (*control.KafkaSettings)(o.Kafka),
	}
}

func endpointOf(e *control.Endpoint) Endpoint {
	headers := map[string]string{}
	maps.Copy(headers, e.Headers)
	status := "enabled"
	if e.Health.Disabled() {
		status = "disabled"
	} else if e.Paused() {
		status = "paused"
	}
	var backlog *Backlog
	if e.Backlog.Count > 0 {
		backlog = &Backlog{Count: e.Backlog.Count, Since: e.Backlog.Since, Reason: string(e.WaitReason())}
	}
	return Endpoint{
		EndpointState: EndpointState{
			ID:                  e.ID,
			Tenant:              e.Tenant,
			Status:              status,
			ConsecutiveFailures: e.Health.Failures,
			DisabledReason:      orNull(string(e.Health.DisabledReason)),
			DisabledAt:          orNull(e.Health.DisabledAt),
			PausedAt:            orNull(e.PausedAt),
			GraceEndsAt:         orNull(e.GraceEnd()),
			PublicKey:           orNull(e.PublicKey),
			OverlapEndsAt:       orNull(e.OverlapEnd()),
			CredentialsError:    orNull(string(e.CredentialsError)),
			Backlog:             backlog,
			PullURL:             e.PullURL,
			CreatedAt:           e.CreatedAt,
			UpdatedAt:           e.UpdatedAt,
		},
		URL:            e.URL,
		EventTypes:     append([]string{}, e.EventTypes...),
		Profile:        e.Profile,
		Description:    e.Description,
		Headers:        headers,
		MaxConcurrency: concurrencyOf(e),
		RateLimit:      orNull(e.RateLimit),
		Filter:         orNull(e.Filter),
		PayloadVersion: orNull(e.PayloadVersion),
		Transform:      orNull(e.Transform),
		ExternalID:     orNull(e.ExternalID),
		ContactEmail:   orNull(e.ContactEmail),
		Kind:           kindOf(e),
		Ordered:        e.Ordered,
		Batch:          batchOf(e.Batch),
		OAuth2:         oauth2Of(e.OAuth2),
		TLS:            tlsOf(e),
		SQS:            sqsOf(e.SQS),
		Kafka:          kafkaOf(e.Kafka),
	}
}
