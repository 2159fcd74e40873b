package endpoint

import (
	"fmt"
	"slices"
	"strings"
)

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

// ParseKind undoes String.
func ParseKind(name string) (Kind, error) {
	i := slices.Index(kindNames[:], name)
	if i < 0 {
		return 0, fmt.Errorf("%.64q is not a kind of endpoint; choose from %s", name, strings.Join(kindNames[:], ", "))
	}
	return Kind(i), nil
}

// UnmarshalText lets a Kind be a flag's value.
func (k *Kind) UnmarshalText(name []byte) (err error) {
	*k, err = ParseKind(strings.TrimSpace(string(name)))
	return err
}

// KindNames lists kinds for a message.
func KindNames(kinds []Kind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.String()
	}
	return strings.Join(names, ", ")
}

// UsesOrderingKey reports whether the endpoint's deliveries need their event's ordering key.
func (e *Endpoint) UsesOrderingKey() bool { return e.Ordered || e.Kind == SQS || e.Kind == Kafka }
