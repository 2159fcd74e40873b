package version

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/event"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// Converted data may be growthFactor times as long as the event's, plus growthBytes, after however many steps.
// It never grows by more than maxGrowth: the log has the whole body in one Kafka record, with little room beyond the largest event.
const growthFactor, growthBytes, maxGrowth = 4, 64 << 10, 384 << 10

var language = &expr.Language{Noun: "conversion", Variables: expr.EventVariables, Trusted: true, NoAdvice: true}

// Conversion is one entry of from_next.
type Conversion struct {
	// Type is an event type, or a prefix of types followed by *.
	Type string
	// Key is its place in the config file.
	Key setting.Value

	from, to string
	program  *expr.Program
}

// IsPattern reports whether Type ends in *.
func (c *Conversion) IsPattern() bool { return strings.HasSuffix(c.Type, "*") }

// KeepsData reports whether the expression is just "data", which exempts a type from a pattern.
func (c *Conversion) KeepsData() bool { return strings.TrimSpace(c.Key.Scalar()) == "data" }

// Convert returns e as it is in the version to. If e is in that version or an older one, that is e itself. Otherwise it is a copy that
// names the version, and shares e's data if no step changed it. An empty name means the oldest. steps is the work done, as expr counts it.
func (l *List) Convert(e *hookferryv1.Event, to string) (converted *hookferryv1.Event, steps int, err error) {
	target, err := l.position(to)
	if err != nil {
		return nil, 0, fmt.Errorf("the endpoint's version %w", err)
	}
	at, err := l.position(e.GetPayloadVersion())
	if err != nil {
		return nil, 0, fmt.Errorf("the event's version %w", err)
	}
	if at <= target {
		return e, 0, nil
	}
	converted = event.ShallowCopy(e)
	for _, v := range slices.Backward(l.versions[target:at]) {
		converted.PayloadVersion = v.Name
		c := v.ConversionOf(e.GetType())
		if c == nil || c.KeepsData() {
			continue
		}
		input := expr.NewEvent(converted)
		converted.Data, err = c.program.JSON(input, min(growthFactor*len(e.GetData())+growthBytes, len(e.GetData())+maxGrowth))
		if steps += input.Steps(); err != nil {
			return nil, steps, fmt.Errorf("the sender could not convert this %s event from version %s to %s: %w", e.GetType(), c.from, c.to, err)
		}
	}
	return converted, steps, nil
}

// Older returns e in each version before its own, newest first. After an error, it has those that came before the failed step.
func (l *List) Older(e *hookferryv1.Event) (converted []*hookferryv1.Event, _ error) {
	at, err := l.position(e.GetPayloadVersion())
	if err != nil {
		return nil, err
	}
	for _, v := range slices.Backward(l.All()[:at]) {
		older, _, err := l.Convert(e, v.Name)
		if err != nil {
			return converted, err
		}
		converted = append(converted, older)
	}
	return converted, nil
}
