//go:build sdk

package sdk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const numbers = `{"id":12345678901234567890,"rate":0.1000000000000000055,"price":1.10,"text":"Åse ☃ 1.10"}`

// profile is both a profile in the config file and the options of an SDK's verifier, which has the same keys.
type profile struct {
	Extends         string          `json:"extends"`
	Signature       string          `json:"signature,omitempty"`
	HeaderPrefix    string          `json:"header_prefix,omitempty"`
	Envelope        string          `json:"envelope,omitempty"`
	LegacySignature json.RawMessage `json:"legacy_signature,omitempty"`
}

func legacy(envelope, signature string) profile {
	return profile{Extends: "localoy", Envelope: envelope, LegacySignature: json.RawMessage(signature)}
}

var profiles = map[string]profile{
	"localoy":  {Extends: "localoy"},
	"nexor":    {Extends: "nexor"},
	"standard": {Extends: "standard"},
	"ed25519":  {Extends: "standard", Signature: "ed25519"},
	"acme":     {Extends: "nexor", Signature: "standard", HeaderPrefix: "X-Acme"},
	"raw":      {Extends: "localoy", HeaderPrefix: "X-Acme", Envelope: "raw"},
	"github": legacy("raw", `{"header": "X-Hub-Signature-256", "format": "sha256={signature}",
		"headers": {"X-GitHub-Event": "{event_type}", "X-GitHub-Delivery": "{event_id}"}}`),
	"shopify": legacy("raw", `{"header": "X-Shopify-Hmac-Sha256", "encoding": "base64"}`),
	"seconds": legacy("", `{"header": "X-Hmac", "signed": "v0:{timestamp}:{body}", "timestamp_header": "X-Time", "hash": "sha1"}`),
	"iso": legacy("", `{"header": "X-Hmac", "signed": "{timestamp_iso}{body}", "headers": {"X-Time": "at {timestamp_iso}"},
		"hash": "md5", "key": "base64", "encoding": "hex_upper"}`),
	"several": legacy("", `{"header": "X-Hmac", "signed": "{timestamp}.{body}", "format": "t={timestamp},s={signature}", "separator": ",s=",
		"hash": "sha384", "encoding": "base64"}`),
	"everything": legacy("", `{"header": "X-Hmac", "hash": "sha512", "key": "hex", "encoding": "base64url", "separator": "-",
		"signed": "{{{timestamp_ms}}} {url} {path} {tenant} {endpoint_id} {event_id} {event_type} {delivery_id} {attempt} {body}",
		"format": "{{{event_type}.{timestamp_ms}.{signature}}}", "headers": {"X-For": "({tenant}) {tenant}"}}`),
}

// webhook is a request of the real sender, with what a verifier needs and should find.
type webhook struct {
	Name    string            `json:"name"`
	Profile profile           `json:"profile"`
	Values  map[string]string `json:"values"`
	// Each of Secrets verifies the request by itself, because it was sent during a rotation.
	Secrets []string `json:"secrets"`
	// SignsTime is false for a legacy signature that covers only the body.
	SignsTime bool              `json:"signs_time"`
	Headers   map[string]string `json:"headers"`
	Body      string            `json:"body"`
	IDs       []string          `json:"ids"`
	Data      string            `json:"data"`
}

func config(t *testing.T) string {
	own := map[string]profile{}
	for name, p := range profiles {
		if name != p.Extends {
			own[name] = p
		}
	}
	return fmt.Sprintf(`{"profiles": %s, "payload_versions": [{"name": "v1"}], "event_types": {"order.paid": {"example": %q,
		"schema": {"properties": {"id": {"maximum": 12345678901234567891}}}}}}`, encode(t, own), numbers)
}

// recordWebhooks has the sender sign one event and one batch under each profile.
func recordWebhooks(t *testing.T, s *rig.System) (all []webhook) {
	var waits []func() webhook
	for name, p := range profiles {
		waits = append(waits,
			send(t, s, webhook{Name: name, Profile: p, IDs: []string{"one"}}, name),
			send(t, s, webhook{Name: name + " batch", Profile: p, IDs: []string{"one", "two"}}, name,
				`"ordered": true, "batch": {"max_events": 2, "max_wait": 60}`))
	}
	waits = append(waits,
		send(t, s, webhook{Name: "raw array", Profile: profiles["raw"], IDs: []string{"one"}, Data: "[" + numbers + "]"}, "raw"),
		send(t, s, webhook{Name: "transform", Profile: profile{Extends: "standard", Envelope: "raw"}, IDs: []string{"one"}}, "standard", `"transform": "data"`),
		send(t, s, webhook{Name: "text secret", Profile: profiles["standard"], IDs: []string{"one"}}, "localoy", `"secret": "not base64 at all"`))
	for _, wait := range waits {
		all = append(all, wait())
	}
	return all
}

func send(t *testing.T, s *rig.System, w webhook, profileName string, settings ...string) (wait func() webhook) {
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	const path = "/hooks?from=us"
	before := tenant.CreateEndpoint(receiver.URL+path, append(settings, fmt.Sprintf(`"profile": %q`, profileName))...)
	after := rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints/"+before.ID+"/rotate-secret", ""), http.StatusOK)
	if w.Name == "text secret" {
		tenant.Patch(before.ID, `{"profile": "standard"}`)
	}
	custom := string(w.Profile.LegacySignature)
	w.Secrets = []string{cmp.Or(before.PublicKey, before.Secret)}
	if custom == "" || strings.Contains(custom, "separator") {
		w.Secrets = append(w.Secrets, cmp.Or(after.PublicKey, after.Secret))
	}
	w.SignsTime, w.Data = custom == "" || strings.Contains(custom, "{timestamp"), cmp.Or(w.Data, numbers)
	w.Values = map[string]string{"url": receiver.URL + path, "path": path, "endpoint_id": before.ID}
	for _, id := range w.IDs {
		tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "order.paid", "id": %q, "ordering_key": "order", "data": %s}`, tenant.Name, id, w.Data))
	}
	return func() webhook {
		request := receiver.Await(1)[0]
		w.Body, w.Headers = request.Body, map[string]string{}
		for name := range request.Header {
			w.Headers[name] = request.Header.Get(name)
		}
		return w
	}
}

func encode[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}
