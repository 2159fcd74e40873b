package eventrule

import (
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// nameRule allows ASCII letters and digits, and the given punctuation.
type nameRule struct {
	field       string
	maxLength   int
	punctuation string
}

const maxTenantLength = 128

var (
	tenantRule = nameRule{field: "tenant", maxLength: maxTenantLength, punctuation: "_-.:@"}
	typeRule   = nameRule{field: "type", maxLength: 256, punctuation: "_-.:/"}
	// An id has no dot, because that separates the parts of a Standard Webhooks signature.
	idRule = nameRule{field: "id", maxLength: 128, punctuation: "_-:"}
)

// CheckNames checks the tenant or the tenants, the type, and the id if there is one.
func CheckNames(e *hookferryv1.Event) error {
	if err := checkAudience(e); err != nil {
		return err
	}
	if err := CheckType(e.GetType()); err != nil {
		return err
	}
	if e.GetId() == "" {
		return nil
	}
	return CheckID(e.GetId())
}

// CheckTenant returns a *FieldError unless tenant can name a tenant.
func CheckTenant(tenant string) error {
	if err := tenantRule.check(tenant); err != nil {
		return err
	}
	if first := rune(tenant[0]); !isLetterOrDigit(first) {
		return &FieldError{Field: "tenant", Cause: fmt.Sprintf("must start with a letter or digit, not %q", first)}
	}
	return nil
}

// CheckType returns a *FieldError unless eventType can name a type of event.
func CheckType(eventType string) error { return typeRule.check(eventType) }

// CheckID returns a *FieldError unless id can be an event's id.
func CheckID(id string) error { return idRule.check(id) }

func (r nameRule) check(name string) error {
	if name == "" {
		return &FieldError{Field: r.field, Cause: "is required"}
	}
	for _, c := range name {
		if !r.allows(c) {
			allowed := strings.Join(strings.Split(r.punctuation, ""), " ")
			return &FieldError{Field: r.field, Cause: fmt.Sprintf("must not contain %q; use only A-Z a-z 0-9 %s", c, allowed)}
		}
	}
	if len(name) > r.maxLength {
		return &FieldError{Field: r.field, Cause: fmt.Sprintf("has %d characters; the limit is %d", len(name), r.maxLength)}
	}
	return nil
}

func (r nameRule) allows(c rune) bool {
	return isLetterOrDigit(c) || strings.ContainsRune(r.punctuation, c)
}

func isLetterOrDigit(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
