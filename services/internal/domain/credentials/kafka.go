package credentials

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The SASL mechanisms of a partner's Kafka.
const (
	SASLPlain       = "plain"
	SASLScramSHA256 = "scram-sha-256"
	SASLScramSHA512 = "scram-sha-512"
)

// MaxBrokers is how many an endpoint can name.
const MaxBrokers = 10

var topicName = regexp.MustCompile(`^[\w.-]{1,249}$`)

// Kafka is a partner's topic, and the partner's login for it.
type Kafka struct {
	Brokers []string `json:"brokers"`
	Topic   string   `json:"topic"`
	// Plaintext switches TLS off.
	Plaintext     bool   `json:"plaintext,omitempty"`
	SASLMechanism string `json:"sasl_mechanism,omitempty"`
	Username      string `json:"username,omitempty"`
	Password      string `json:"password,omitempty"`
}

// Check returns an error that starts with the name of the field at fault.
func (k *Kafka) Check() error {
	if len(k.Brokers) == 0 || len(k.Brokers) > MaxBrokers {
		return fmt.Errorf("brokers: give 1 to %d, each as host:port", MaxBrokers)
	}
	for i, broker := range k.Brokers {
		if _, err := ParseBroker(broker); err != nil {
			return fmt.Errorf("brokers: number %d %w", i+1, err)
		}
	}
	switch {
	case !topicName.MatchString(k.Topic) || k.Topic == "." || k.Topic == "..":
		return errors.New("topic: must be 1 to 249 letters, digits, dots, underscores or hyphens")
	case strings.HasPrefix(k.Topic, "__"):
		return errors.New("topic: names that start with two underscores are Kafka's own")
	}
	return k.checkSASL()
}

func (k *Kafka) checkSASL() error {
	switch k.Mechanism() {
	case "":
		if k.Username != "" || k.Password != "" {
			return errors.New("sasl_mechanism: is required with a username or password: plain, scram-sha-256 or scram-sha-512")
		}
		return nil
	case SASLPlain, SASLScramSHA256, SASLScramSHA512:
		if err := checkLogin("username", k.Username); err != nil {
			return err
		}
		return checkLogin("password", k.Password)
	}
	return errors.New("sasl_mechanism: must be plain, scram-sha-256 or scram-sha-512")
}

// Mechanism is SASLMechanism in lower case. Kafka's own settings spell it in upper case.
func (k *Kafka) Mechanism() string { return strings.ToLower(k.SASLMechanism) }

// ParseBroker returns a broker's host:port in the form that is dialled. Its error does not quote the text, which may be a
// connection string with a password.
func ParseBroker(broker string) (string, error) {
	u, err := ParseURL("https://" + broker)
	if err != nil || u.Port() == "" || strings.ContainsAny(broker, "/?#@%") {
		return "", errors.New("must be one host and port without a scheme, such as kafka.example.com:9093")
	}
	return u.Host, nil
}

// Restore puts the stored password in place of the mask, unless the edit would send it where whoever made the edit could
// read it. stored may be nil.
func (k *Kafka) Restore(stored *Kafka) error {
	switch {
	case k.Password != Mask:
		return nil
	case stored == nil || stored.Password == "":
		return errors.New("password: is the mask, and none is stored")
	case slices.ContainsFunc(k.Brokers, func(broker string) bool { return !slices.Contains(stored.Brokers, broker) }),
		k.Plaintext && !stored.Plaintext, k.Mechanism() == SASLPlain && stored.Mechanism() != SASLPlain:
		return errors.New("password: the stored one is not sent to other brokers, or with less protection: give it again in place of " + Mask)
	}
	k.Password = stored.Password
	return nil
}

func (k *Kafka) masked() *Kafka {
	if k == nil {
		return nil
	}
	masked := *k
	masked.Brokers = slices.Clone(k.Brokers)
	if k.Password != "" {
		masked.Password = Mask
	}
	return &masked
}

func (k *Kafka) sensitiveTexts() []string {
	if k == nil {
		return nil
	}
	return []string{k.Password}
}
