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
	// tenantHeader names the tenant of a source's dead letter, which cannot be found without the source's mapping. A list has commas.
	tenantHeader         = "hookferry-dead-tenant"
	skippedTenantsHeader = "hookferry-skip-tenants"
)

// WithTenant adds the tenant to a dead letter's headers, so that erasing the tenant finds it.
func WithTenant(headers []kgo.RecordHeader, tenant string) []kgo.RecordHeader {
	headers = slices.DeleteFunc(slices.Clone(headers), func(h kgo.RecordHeader) bool { return h.Key == tenantHeader })
	return append(headers, kgo.RecordHeader{Key: tenantHeader, Value: []byte(tenant)})
}

// WithSkippedTenants marks a record that is republished, so that these tenants of its list do not get it.
func WithSkippedTenants(headers []kgo.RecordHeader, tenants []string) []kgo.RecordHeader {
	if len(tenants) == 0 {
		return headers
	}
	all := strings.Join(append(skippedTenants(headers), tenants...), ",")
	return append(without(headers, skippedTenantsHeader), kgo.RecordHeader{Key: skippedTenantsHeader, Value: []byte(all)})
}

// WithoutSkippedTenants returns the tenants that WithSkippedTenants has not named.
func WithoutSkippedTenants(tenants []string, headers []kgo.RecordHeader) []string {
	skipped := skippedTenants(headers)
	if len(skipped) == 0 {
		return tenants
	}
	slices.Sort(skipped)
	return slices.DeleteFunc(slices.Clone(tenants), func(tenant string) bool {
		_, found := slices.BinarySearch(skipped, tenant)
		return found
	})
}

func skippedTenants(headers []kgo.RecordHeader) []string {
	return strings.FieldsFunc(Header(headers, skippedTenantsHeader), func(c rune) bool { return c == ',' })
}

// Tenants are the tenants that the record names, sorted, as far as they can be read. A broadcast names none.
func (d DeadLetter) Tenants() []string {
	written := d.writtenTenant()
	tenants := validTenantsIn(written)
	if len(tenants) == 0 && written != eventrule.AllTenants {
		// This header comes last, because it may be left from an HTTP request that caused the event.
		written, _ = event.PlainText("", Header(d.Headers, "ce-tenant"))
		tenants = validTenantsIn(written)
	}
	return WithoutSkippedTenants(tenants, d.Headers)
}

// writtenTenant is the text of a tenant, or of a list.
func (d DeadLetter) writtenTenant() string {
	tenant, _ := event.PlainText("", cmp.Or(Header(d.Headers, tenantHeader), Header(d.Headers, "ce_tenant")))
	value, _ := event.Unframe(d.Value)
	if tenant = cmp.Or(tenant, tenantInJSON(value)); tenant == "" {
		tenant = tenantInJSON(event.Normalize(value))
	}
	if tenant == "" {
		var e hookferryv1.Event
		_ = proto.Unmarshal(d.Value, &e) // The tenant comes first, so it may be read even so.
		tenant = cmp.Or(e.GetTenant(), strings.Join(e.GetTenants(), ","))
	}
	return tenant
}

func validTenantsIn(written string) []string {
	// A list that is a little too long is a likely cause of a dead letter, so more are kept than a valid one has.
	const limit = 2 * eventrule.MaxTenants
	tenants, _, _ := event.TenantsIn(written)
	tenants = slices.DeleteFunc(tenants, func(tenant string) bool { return eventrule.CheckTenant(tenant) != nil })
	slices.Sort(tenants)
	tenants = slices.Compact(tenants)
	return slices.Clone(tenants[:min(len(tenants), limit)])
}

func tenantInJSON(value []byte) string {
	if member := rawMemberInJSON(value, "tenant"); member.Kind() == '[' {
		return string(member)
	}
	return memberInJSON(value, "tenant")
}

// memberInJSON returns a string or a number of an object.
func memberInJSON(value []byte, wanted string) string {
	member := rawMemberInJSON(value, wanted)
	if member.Kind() == '0' {
		return string(member)
	}
	text, _ := jsontext.AppendUnquote(nil, member) // It is empty for any other kind.
	return string(text)
}

// rawMemberInJSON reads no further than the wanted member, because what follows is often malformed.
func rawMemberInJSON(value []byte, wanted string) jsontext.Value {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(value, []byte("\uFEFF"))), eventrule.JSONOptions...)
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return nil
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() != '"' {
			return nil
		}
		isWanted := strings.EqualFold(name.String(), wanted)
		if member, err := decoder.ReadValue(); err != nil || isWanted {
			return member
		}
	}
}
