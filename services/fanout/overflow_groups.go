package fanout

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

// A commit has no room for the names of all tenants, so it names groups of them. With these limits, all groups fit in
// consumer.MaxStateBytes. The groups' numbers are stored, so groupCount and groupOf cannot change.
const groupCount, maxGroupPartitions = 1024, 64

func groupOf(tenant string) int { return int(crc32.ChecksumIEEE([]byte(tenant)) % groupCount) }

// overflowGroup is where a group of tenants with ordered endpoints has events of one source partition in overflow.
type overflowGroup struct {
	partition int32
	// last is the offset of the group's latest event there, or a later one. It is -1 if there is none.
	last atomic.Int64
	// inherited is what last was in the previous owner's commit. It is -1 once that is expanded. Until then, any tenant of the
	// group may have events there.
	inherited int64
	// tenants counts those that are overflowing in this assignment.
	tenants int
}

func newOverflowGroup(partition int32, inherited int64) *overflowGroup {
	g := &overflowGroup{partition: partition, inherited: inherited}
	g.last.Store(inherited)
	return g
}

func (g *overflowGroup) isInherited() bool { return g != nil && g.inherited >= 0 }

// overflowGroups is by the groups' numbers.
type overflowGroups map[int]*overflowGroup

// dropFinished relies on one worker expanding all of a partition's events for single tenants, in order.
func (all overflowGroups) dropFinished(progress map[int32]consumer.Progress) {
	for number, g := range all {
		// last is the lower one if the topic was recreated.
		if progress[g.partition].Finished(min(g.inherited, g.last.Load())) {
			g.inherited = -1
		}
		if g.tenants == 0 && !g.isInherited() {
			delete(all, number)
		}
	}
}

// encode gives the base64 of unsigned varints. For each overflow partition, they are its number, the groups' highest offset, how many
// groups there are, and each one's distance from the one before.
func (all overflowGroups) encode() string {
	numbers, last := map[int32][]int{}, map[int32]int64{}
	for _, number := range slices.Sorted(maps.Keys(all)) {
		if g := all[number]; g.last.Load() >= 0 {
			numbers[g.partition], last[g.partition] = append(numbers[g.partition], number), max(last[g.partition], g.last.Load())
		}
	}
	var packed []byte
	for _, partition := range slices.Sorted(maps.Keys(numbers)) {
		packed = binary.AppendUvarint(packed, uint64(partition))
		packed = binary.AppendUvarint(packed, uint64(last[partition]))
		packed = binary.AppendUvarint(packed, uint64(len(numbers[partition])))
		previous := 0
		for _, number := range numbers[partition] {
			packed, previous = binary.AppendUvarint(packed, uint64(number-previous)), number
		}
	}
	return base64.RawStdEncoding.EncodeToString(packed)
}

// decodeGroups returns the groups up to the first thing that encode cannot have written.
func decodeGroups(state string) overflowGroups {
	packed, err := base64.RawStdEncoding.DecodeString(state)
	ok := err == nil
	next := func(limit int64) int64 {
		value, size := binary.Uvarint(packed)
		if ok = ok && size > 0 && value < uint64(limit); !ok {
			return 0
		}
		packed = packed[size:]
		return int64(value)
	}
	all := overflowGroups{}
	for ok {
		partition, last, count := next(maxGroupPartitions), next(math.MaxInt64), next(groupCount+1)
		for number := int64(0); ok && count > 0; count-- {
			if number += next(groupCount - number); ok {
				all[int(number)] = newOverflowGroup(int32(partition), last)
			}
		}
	}
	return all
}
