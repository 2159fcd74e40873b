package control

import (
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/routing"
)

// Reason says in a few sentences why an endpoint has no delivery of the event, and how certain that is. It is empty if it has one.
func (e LoggedEvent) Reason(o EndpointOutcome) string {
	var sentences []string
	switch o.Cause {
	case "":
		return ""
	case routing.CreatedLater:
		sentences = []string{"It was created after the event was received.", e.alsoBySettings(o)}
	case routing.HiddenType:
		sentences = []string{
			fmt.Sprintf("The config file hides %s from this tenant, whatever its endpoints subscribe to.", e.Event.GetType()), e.alsoBySettings(o),
		}
	case routing.Unknown:
		sentences = []string{unknownCause(o)}
	default:
		sentences = []string{e.bySettings(o)}
		if o.Changed {
			sentences = append(sentences, "The endpoint was changed after the event, so its settings may have been different then.")
		}
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

func (e LoggedEvent) bySettings(o EndpointOutcome) string {
	switch {
	case o.BySettings == routing.NotSubscribed:
		text := fmt.Sprintf("It is not subscribed to %s.", e.Event.GetType())
		if o.NearMiss != "" {
			text += fmt.Sprintf(" It subscribes to %s, which is spelled almost the same.", o.NearMiss)
		}
		return text
	case o.BySettings == routing.FilteredOut:
		return "Its filter is false for this event."
	case e.PayloadRemoved:
		return "It subscribes to this type and has a filter, which cannot be run without the payload."
	}
	return "It subscribes to this type and has a filter, which was not run because the tenant's filters have used up their time."
}

func (e LoggedEvent) alsoBySettings(o EndpointOutcome) string {
	switch o.BySettings {
	case routing.NotSubscribed:
		return "The endpoint is also not subscribed to this type."
	case routing.FilteredOut:
		return "The endpoint's filter is also false for this event."
	}
	return ""
}

func unknownCause(o EndpointOutcome) string {
	if o.Changed {
		return "With its current settings it would get this event. It was changed after the event, and its earlier settings are not kept."
	}
	return "With its settings it should get this event, but the log has no delivery. If the event is recent, fan-out or the log may " +
		"not have caught up. Otherwise the delivery may have expired from the log, or the config file may have been different."
}
