package delivery

import (
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

const statusPrefix = "DELIVERY_STATUS_"

// StatusName is the status as users see it, such as "pending".
func StatusName(status hookferryv1.DeliveryStatus) string {
	return plainName(status.String(), statusPrefix)
}

// ParseStatus undoes StatusName.
func ParseStatus(name string) (hookferryv1.DeliveryStatus, bool) {
	number := hookferryv1.DeliveryStatus_value[statusPrefix+strings.ToUpper(name)]
	return hookferryv1.DeliveryStatus(number), number != 0
}

// ReasonName is the reason as users see it, or empty if there is none.
func ReasonName(reason hookferryv1.DeliveryReason) string {
	if reason == ConversionError {
		reason = TransformError
	}
	return plainName(reason.String(), "DELIVERY_REASON_")
}

// ErrorName is the kind of an attempt's failure as users see it, or empty if there is none.
func ErrorName(kind hookferryv1.AttemptError) string {
	return plainName(kind.String(), "ATTEMPT_ERROR_")
}

func plainName(generated, prefix string) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(generated, prefix), "UNSPECIFIED"))
}
