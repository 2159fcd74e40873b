package console

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

var matchTexts = map[control.Match]string{
	control.MatchEventID:   "Event id",
	control.MatchSearchKey: "Search key",
	control.MatchPayload:   "Text in the payload",
	control.MatchRecordKey: "The record's key",
	control.MatchReason:    "Text in the reason",
}

// Matched says what a search matched.
func (searchPage) Matched(by control.Match) string { return matchTexts[by] }

// ReceivedAt takes an event's ref.
func (searchPage) ReceivedAt(ref string) time.Time {
	at, _ := ids.Ref.Time(ref)
	return at
}

// Summary says, worst first, how an event's endpoints fared.
func (searchPage) Summary(o deliverylog.Outcome) (badges []web.Badge) {
	for _, each := range []struct {
		endpoints int64
		badge     func(string) web.Badge
		text      string
	}{
		{o.Failed, web.Bad, "Failed for"}, {o.Skipped, web.Idle, "Skipped for"}, {o.Pending, web.Warn, "Pending for"}, {o.Delivered, web.Good, "Delivered to"},
	} {
		if each.endpoints > 0 {
			badges = append(badges, each.badge(fmt.Sprint(each.text, " ", humanize.Comma(each.endpoints))))
		}
	}
	if len(badges) == 0 {
		return []web.Badge{web.Warn("Sent to nobody")}
	}
	return badges
}
