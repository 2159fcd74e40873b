package topics

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

const (
	// tenantHeader names the tenant of a source's dead letter, which cannot be found without the source's mapping.
	tenantHeader = "hookferry-dead-tenant"
)

// WithTenant adds the tenant to a dead letter's headers, so that erasing the tenant finds it.
func WithTenant(headers []kgo.RecordHeader, tenant string) []kgo.RecordHeader {
	headers = slices.DeleteFunc(slices.Clone(headers), func(h kgo.RecordHeader) bool { return h.Key == tenantHeader })
	return append(headers, kgo.RecordHeader{Key: tenantHeader, Value: []byte(tenant)})
}

// Header returns the last header of that name, in any case, or empty.
func Header(headers []kgo.RecordHeader, name string) string {
	for _, header := range slices.Backward(headers) {
		if strings.EqualFold(header.Key, name) {
			return string(header.Value)
		}
	}
	return ""
}

// Tenant is the tenant that the record names, or empty if that cannot be read.
func (d DeadLetter) Tenant() string {
	tenant, _ := event.PlainText("", cmp.Or(Header(d.Headers, tenantHeader), Header(d.Headers, "ce_tenant")))
	value, _ := event.Unframe(d.Value)
	if tenant = cmp.Or(tenant, memberInJSON(value, "tenant")); tenant == "" {
		tenant = memberInJSON(event.AsMeant(value), "tenant")
	}
	if tenant == "" {
		var e hookferryv1.Event
		_ = proto.Unmarshal(d.Value, &e) // The tenant comes first, so it may be read even so.
		tenant = e.GetTenant()
	}
	if eventrule.CheckTenant(tenant) != nil {
		// This header comes last, because it may be left from an HTTP request that caused the event.
		tenant, _ = event.PlainText("", Header(d.Headers, "ce-tenant"))
	}
	if eventrule.CheckTenant(tenant) != nil {
		return ""
	}
	return tenant
}

// memberInJSON returns a string or a number of an object. It reads no further than that member, because what follows is often malformed.
func memberInJSON(value []byte, wanted string) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(value, []byte("\uFEFF"))), eventrule.JSONOptions...)
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return ""
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() != '"' {
			return ""
		}
		if strings.EqualFold(name.String(), wanted) {
			break
		}
		if decoder.SkipValue() != nil {
			return ""
		}
	}
	if member, err := decoder.ReadToken(); err == nil && (member.Kind() == '"' || member.Kind() == '0') {
		return member.String()
	}
	return ""
}
