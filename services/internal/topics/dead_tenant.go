package topics

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// Tenant is the tenant that the record names, or empty if that cannot be read.
func (d DeadLetter) Tenant() string {
	tenant := tenantInJSON(d.Value)
	if tenant == "" {
		var e hookferryv1.Event
		_ = proto.Unmarshal(d.Value, &e) // The tenant comes first, so it may be read even so.
		tenant = e.GetTenant()
	}
	if eventrule.CheckTenant(tenant) != nil {
		return ""
	}
	return tenant
}

// tenantInJSON reads no further than the tenant, because what follows is often malformed.
func tenantInJSON(value []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(value, []byte("\uFEFF"))), eventrule.JSONOptions...)
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return ""
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() != '"' {
			return ""
		}
		if strings.EqualFold(name.String(), "tenant") {
			break
		}
		if decoder.SkipValue() != nil {
			return ""
		}
	}
	if tenant, err := decoder.ReadToken(); err == nil && (tenant.Kind() == '"' || tenant.Kind() == '0') {
		return tenant.String()
	}
	return ""
}
