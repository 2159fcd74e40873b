package delivery

import (
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// BodyOf returns the body that a logged request had, or of a batch this delivery's element. The event must have its data.
func BodyOf(request *hookferryv1.AttemptRequest, event *hookferryv1.Event) []byte {
	if body := request.GetBody(); len(body) > 0 {
		return body
	}
	return slices.Concat(request.GetBodyPrefix(), event.GetData(), request.GetBodySuffix())
}

// BodyAlone is BodyOf as a whole request: an element is in an array of one. The logged signature fits it unless the batch had others.
func BodyAlone(request *hookferryv1.AttemptRequest, event *hookferryv1.Event) []byte {
	if request.GetBatch() == nil {
		return BodyOf(request, event)
	}
	return slices.Concat([]byte("["), BodyOf(request, event), []byte("]"))
}

// IsExpressionError reports whether a delivery ended because a filter, a conversion or a transform failed for its event.
func IsExpressionError(reason Reason) bool { return reason == FilterError || IsShapeError(reason) }

// IsShapeError reports whether a delivery ended because its body could not be made.
func IsShapeError(reason Reason) bool { return reason == TransformError || reason == ConversionError }
