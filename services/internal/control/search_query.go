package control

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const maxQuery = 256

// Match says what a search matched.
type Match string

// The kinds of match. The first four come from an index, and the last two are only for dead letters.
const (
	MatchID        Match = "id"
	MatchEventID   Match = "event_id"
	MatchSearchKey Match = "search_key"
	MatchEndpoint  Match = "endpoint"
	MatchPayload   Match = "payload"
	MatchRecordKey Match = "record_key"
	MatchReason    Match = "reason"
)

// Hit is a delivery that a search found.
type Hit struct {
	*deliverylog.Delivery
	By Match
	// Key is the search key that matched, if one did.
	Key string
}

// searchQuery is what a person typed, prepared for the log.
type searchQuery struct {
	// terms are looked up as ids and keys. The first is the whole query.
	terms []string
	text  deliverylog.Text
}

var (
	// labelledNumber reads "#1042", "order 1042", "Order no. 1042", "order_id: ord_1042" and the like.
	labelledNumber = regexp.MustCompile(`(?i)^(?:#|(\pL[\pL_]*)(?: (?:no\.?|nr\.?|number|id))?(?::? #? ?|#))([\w.-]*\d[\w-]*)$`)
	// jsonMember reads a line that was copied from a formatted payload.
	jsonMember = regexp.MustCompile(`^("[^"]+")\s*:\s*(.+?),?$`)
	quotes     = [][2]string{{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}}
)

// parseQuery never repeats the query in an error, because it may be personal data.
func parseQuery(typed string) (searchQuery, error) {
	typed = strings.TrimSpace(typed)
	if err := checkText("q", typed, maxQuery); err != nil {
		return searchQuery{}, err
	}
	bare := unquote(trimBlanks(typed))
	if bare == "" {
		return searchQuery{}, invalidf("q", "has nothing to search for")
	}
	// A key may have quotes of its own.
	q := searchQuery{terms: slices.Compact([]string{bare, typed})}
	if parts := labelledNumber.FindStringSubmatch(bare); parts != nil {
		q.terms, q.text = append(q.terms, parts[2]), deliverylog.NewNumberText(bare, parts[1], parts[2])
	} else if parts := jsonMember.FindStringSubmatch(bare); parts != nil {
		q.text = deliverylog.NewMemberText(parts[1], parts[2])
	} else {
		q.text = deliverylog.NewText(bare)
	}
	return q, nil
}

// trimBlanks also drops the invisible marks that come along with text from a chat or a spreadsheet.
func trimBlanks(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// unquote removes one pair of quotes around the whole text, and the comma that follows a value in JSON.
func unquote(text string) string {
	for _, pair := range quotes {
		inner, opened := strings.CutPrefix(strings.TrimSuffix(text, ","), pair[0])
		if inner, closed := strings.CutSuffix(inner, pair[1]); opened && closed && !strings.Contains(inner, pair[1]) {
			return trimBlanks(inner)
		}
	}
	return text
}

// isOurID reports whether the query is an id that Hookferry made.
func (q searchQuery) isOurID() bool {
	return ids.Delivery.Valid(q.terms[0]) || ids.Event.Valid(q.terms[0]) || ids.Endpoint.Valid(q.terms[0])
}

// explain says why the log returned a delivery. It mirrors the log's Find: what no term names was found in its payload.
func (q searchQuery) explain(d *deliverylog.Delivery) Hit {
	for _, term := range q.terms {
		key := slices.IndexFunc(d.Event.GetSearchKeys(), func(key string) bool { return deliverylog.FoldKey(key) == deliverylog.FoldKey(term) })
		switch {
		case term == d.State.GetId():
			return Hit{Delivery: d, By: MatchID}
		case namesEvent(term, d.Event.GetId()):
			return Hit{Delivery: d, By: MatchEventID}
		case key >= 0:
			return Hit{Delivery: d, By: MatchSearchKey, Key: d.Event.GetSearchKeys()[key]}
		case term == d.State.GetEndpointId():
			return Hit{Delivery: d, By: MatchEndpoint}
		}
	}
	return Hit{Delivery: d, By: MatchPayload}
}

func namesEvent(term, eventID string) bool {
	return deliverylog.FoldKey(term) == deliverylog.FoldKey(eventID) || spellsEvent(term, eventID)
}

// spells reports whether the index of event ids has the event under one of the terms.
func (q searchQuery) spells(eventID string) bool {
	return slices.ContainsFunc(q.terms, func(term string) bool { return spellsEvent(term, eventID) })
}

// spellsEvent reports whether the index of event ids has the event under the term.
func spellsEvent(term, eventID string) bool {
	return slices.ContainsFunc(deliverylog.EventIDs(term), func(id string) bool {
		first, last := eventrule.ConvertedIDs(id)
		return eventID == id || first <= eventID && eventID <= last
	})
}
