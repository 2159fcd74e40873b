// Package ids makes Hookferry's identifiers. Each is a KSUID whose payload
// begins with the millisecond, so ids sort by creation time, a range of time
// is a range of ids, and new rows land together at the end of an index.
package ids

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"strings"
	"time"

	"github.com/segmentio/ksuid"
)

// Kind is an id's prefix, which says what it identifies.
type Kind string

// The kinds of id.
const (
	Endpoint Kind = "ep_"
	Delivery Kind = "dlv_"
	Event    Kind = "evt_"
	Recovery Kind = "rec_"
	Repair   Kind = "rep_"
	Link     Kind = "lnk_"
	Key      Kind = "key_"
	Audit    Kind = "aud_"
	// Ref is for keys that users never see.
	Ref Kind = ""
)

// A KSUID can hold the times from earliest to latest.
var (
	earliest = ksuid.Nil.Time()
	latest   = earliest.Add(math.MaxUint32 * time.Second)
	highest  = ksuid.Max.String()
)

// isBase62 is a table, because the processor cannot predict comparisons with random characters.
var isBase62 = func() (table [256]bool) {
	for c := range table {
		table[c] = '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z'
	}
	return table
}()

// tail is the part of a KSUID's payload that follows the millisecond.
type tail [14]byte

// New makes a random id created at the given time.
func (k Kind) New(at time.Time) string {
	var random tail
	_, _ = rand.Read(random[:]) // It never fails.
	return k.assemble(at, random)
}

// Derive makes the same id each time it is given the same arguments. Ids of one
// millisecond sort by the low 24 bits of sequence.
func (k Kind) Derive(at time.Time, sequence int64, parts ...string) string {
	seed := binary.BigEndian.AppendUint64(make([]byte, 0, 128), uint64(sequence))
	seed = append(seed, k...)
	for _, part := range parts {
		seed = append(append(seed, 0), part...)
	}
	sum := sha256.Sum256(seed)

	var derived tail
	copy(derived[:3], seed[5:8])
	copy(derived[3:], sum[:])
	return k.assemble(at, derived)
}

// Floor returns the lowest id that can be created in the millisecond of at.
func (k Kind) Floor(at time.Time) string {
	return k.assemble(at, tail{})
}

// SequenceFloor returns the lowest id that Derive can make in the millisecond of at, from a sequence below 256.
func (k Kind) SequenceFloor(at time.Time, sequence byte) string {
	return k.assemble(at, tail{2: sequence})
}

// Time returns when id was created, or false if it is not an id of this kind.
func (k Kind) Time(id string) (time.Time, bool) {
	if !k.Valid(id) {
		return time.Time{}, false
	}
	parsed, _ := ksuid.Parse(id[len(k):])
	millis := binary.BigEndian.Uint16(parsed.Payload())
	return parsed.Time().Add(time.Duration(millis) * time.Millisecond).UTC(), true
}

// Valid reports whether id is an id of this kind.
func (k Kind) Valid(id string) bool {
	// ksuid.Parse accepts characters outside base 62, and a round trip is too slow for every record.
	text, hasPrefix := strings.CutPrefix(id, string(k))
	for _, c := range []byte(text) {
		if !isBase62[c] {
			return false
		}
	}
	return hasPrefix && len(text) == len(highest) && text <= highest
}

func (k Kind) assemble(at time.Time, rest tail) string {
	if at.Before(earliest) {
		at = earliest
	} else if at.After(latest) {
		at = latest
	}
	var payload [16]byte
	binary.BigEndian.PutUint16(payload[:], uint16(at.Nanosecond()/int(time.Millisecond)))
	copy(payload[2:], rest[:])
	id, _ := ksuid.FromParts(at, payload[:]) // Only a payload of another size fails.
	return string(k) + id.String()
}
