package rig

import "time"

// These types repeat the API's field names instead of importing them, so that a renamed field fails a test.

// List is a page of items.
type List[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor"`
}

// Found is a page of a search.
type Found struct {
	List[Delivery]
	StoppedEarly   bool      `json:"stopped_early"`
	SearchedBackTo time.Time `json:"searched_back_to"`
}

// Endpoint is an endpoint.
type Endpoint struct {
	ID                  string            `json:"id"`
	URL                 string            `json:"url"`
	EventTypes          []string          `json:"event_types"`
	Profile             string            `json:"profile"`
	Description         string            `json:"description"`
	Headers             map[string]string `json:"headers"`
	Secret              string            `json:"secret"`
	MaxConcurrency      int               `json:"max_concurrency"`
	Status              string            `json:"status"`
	ConsecutiveFailures int               `json:"consecutive_failures"`
	DisabledReason      string            `json:"disabled_reason"`
	RateLimit           float64           `json:"rate_limit"`
	Backlog             Backlog           `json:"backlog"`
	Filter              string            `json:"filter"`
	ExternalID          string            `json:"external_id"`
	ContactEmail        string            `json:"contact_email"`
	PublicKey           string            `json:"public_key"`
	OverlapEndsAt       time.Time         `json:"overlap_ends_at"`
	GraceEndsAt         time.Time         `json:"grace_ends_at"`
	CredentialsError    string            `json:"credentials_error"`
}

// Backlog is the deliveries that wait for an endpoint.
type Backlog struct {
	Count  int       `json:"count"`
	Since  time.Time `json:"since"`
	Reason string    `json:"reason"`
}

// Delivery is a delivery, in a list or by itself.
type Delivery struct {
	ID            string     `json:"id"`
	EventID       string     `json:"event_id"`
	EventType     string     `json:"event_type"`
	EndpointID    string     `json:"endpoint_id"`
	Status        string     `json:"status"`
	Reason        string     `json:"reason"`
	Test          bool       `json:"test"`
	ReplayOf      string     `json:"replay_of"`
	ReplayedBy    string     `json:"replayed_by"`
	AttemptCount  int        `json:"attempt_count"`
	NextAttemptAt *time.Time `json:"next_attempt_at"`
	CreatedAt     time.Time  `json:"created_at"`
	LastAttempt   *Attempt   `json:"last_attempt"`
	Payload       string     `json:"payload"`
	Attempts      []Attempt  `json:"attempts"`

	Tenant         string   `json:"tenant"`
	SearchKeys     []string `json:"search_keys"`
	PayloadRemoved bool     `json:"payload_removed"`
	MatchedBy      string   `json:"matched_by"`
}

// Attempt is one request of a delivery.
type Attempt struct {
	Number     int       `json:"number"`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int       `json:"duration_ms"`
	Error      string    `json:"error"`
	ErrorKind  string    `json:"error_kind"`
	Request    Message   `json:"request"`
	Response   *Message  `json:"response"`
}

// Message is a request or a response.
type Message struct {
	URL       string            `json:"url"`
	Status    int               `json:"status"`
	Headers   map[string]string `json:"headers"`
	Body      string            `json:"body"`
	Truncated bool              `json:"truncated"`
}

// DeadLetter is a record that could not be used.
type DeadLetter struct {
	ID        string `json:"id"`
	Reason    string `json:"reason"`
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Offset    int    `json:"offset"`
	Record    struct {
		Value     []byte `json:"value_base64"`
		Truncated bool   `json:"truncated"`
	} `json:"record"`
}
