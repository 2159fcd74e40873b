package control

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

func (es *Endpoints) setURL(e *endpoint.Endpoint, creds *credentials.Credentials, raw string, found lookups) error {
	restored := credentials.TrimURL(creds.RestoreURL(raw))
	// A form sends the URL along with any other change. The rules for new URLs must not block that change.
	if restored != "" && restored == creds.URL {
		return invalid("url", es.guard.CheckScheme(creds.URL))
	}
	clean, err := credentials.CleanURL(restored)
	if err == nil {
		err = cmp.Or(creds.CheckMasks(clean), es.checkAddress(clean, found))
	}
	moves := creds.URL != "" && creds.LeavesOrigin(clean)
	creds.URL, creds.AllowedNetworksOnly = clean, es.needsAllowedNetworks(clean)
	return cmp.Or(es.checkMayMove(e, "url", moves), invalid("url", err))
}

// checkAddress holds a new URL, token URL, queue URL or broker to the operator's rules.
func (es *Endpoints) checkAddress(cleanURL string, found lookups) error {
	host := credentials.Host(cleanURL)
	if err := cmp.Or(es.guard.CheckScheme(cleanURL), es.guard.CheckHost(host)); err != nil || !es.needsAllowedNetworks(cleanURL) {
		return err
	}
	refusal, lookedUp := found.plainHosts[host]
	if !lookedUp {
		// Only a broker can be without TLS because of a field that the edit leaves out.
		return errors.New("without TLS, give brokers and plaintext together, so that each broker can be checked")
	}
	return refusal
}

func (es *Endpoints) needsAllowedNetworks(cleanURL string) bool {
	return isPlainHTTP(cleanURL) && !es.guard.AllowsHTTP()
}

func (es *Endpoints) checkBroker(broker string, plaintext bool, found lookups) error {
	switch err := es.checkAddress(brokerURL(broker, plaintext), found); {
	case errors.Is(err, egress.ErrLeavesNetworks):
		return invalidf("kafka.plaintext", "%s must be reached with TLS, unless the operator allows it with --allow-http or --allow-networks", broker)
	case errors.Is(err, egress.ErrPlainHTTP):
		return invalidf("kafka.plaintext", "the operator allows no connection without TLS")
	default:
		return invalid("kafka.brokers", err)
	}
}

// brokerURL lets a broker pass the checks that are written for URLs.
func brokerURL(broker string, plaintext bool) string {
	if plaintext {
		return "http://" + credentials.TrimURL(broker)
	}
	return "https://" + credentials.TrimURL(broker)
}

func isPlainHTTP(cleanURL string) bool { return strings.HasPrefix(cleanURL, "http:") }
