package endpoint

// Kind says how an endpoint gets its deliveries. It never changes.
type Kind int16

// The numbers are stored.
const (
	HTTP Kind = iota
	Pull
	SQS
	Kafka
)

var kindNames = [...]string{HTTP: "http", Pull: "pull", SQS: "sqs", Kafka: "kafka"}

// String is the kind as users see it.
func (k Kind) String() string { return kindNames[k] }

// UsesOrderingKey reports whether the endpoint's deliveries need their event's ordering key.
func (e *Endpoint) UsesOrderingKey() bool { return e.Ordered || e.Kind == SQS || e.Kind == Kafka }
