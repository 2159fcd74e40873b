package sender

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// outageQuorum is the fewest tenants, on as many hosts, whose silence is taken for our fault.
	outageQuorum = 5
	// evidenceLife is how long an answer or a silence says something about our network.
	evidenceLife = time.Minute
	// answerHeadStart lets answers catch up with refusals, which come back sooner.
	answerHeadStart = 250 * time.Millisecond
)

// vote is a tenant's latest news. Each has one, so none can cause an outage or hide one, however many endpoints it has.
type vote struct {
	silent bool
	host   string
	// at is when the tenant last answered, or fell silent. seenAt is its latest silence.
	at, seenAt time.Time
}

// votes are the tenants that were heard from, or missed, of late.
type votes struct {
	byTenant map[string]*vote
	silent   int
	// silencedAt is when a tenant last fell silent.
	silencedAt time.Time
}

func (v *votes) cast(tenant string, news vote) *vote {
	cast := v.byTenant[tenant]
	if cast == nil {
		cast = &vote{}
		v.byTenant[tenant] = cast
	}
	v.silent += countIf(news.silent) - countIf(cast.silent)
	if *cast = news; news.silent {
		v.silencedAt = news.at
	}
	return cast
}

// mostAreSilent reports whether there is a moment since which most tenants, on most hosts, have been
// silent. What answered before that moment says nothing of the network now. A host
// counts once, because one that many tenants share is no sign of our fault.
func (v *votes) mostAreSilent(now time.Time) bool {
	if v.silent < outageQuorum || v.outvoted() {
		return false
	}
	newestFirst := slices.SortedFunc(maps.Values(v.byTenant), func(a, b *vote) int {
		return cmp.Or(b.at.Compare(a.at), countIf(a.silent)-countIf(b.silent))
	})
	var silent, answering int
	silentHosts, settledHosts, answeringHosts := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, vote := range newestFirst {
		if !vote.silent {
			answering, answeringHosts[vote.host] = answering+1, true
			continue
		}
		silent, silentHosts[vote.host] = silent+1, true
		if now.Sub(vote.at) >= answerHeadStart {
			settledHosts[vote.host] = true
		}
		if len(settledHosts) >= outageQuorum && silent > answering && len(silentHosts) > len(answeringHosts) {
			return true
		}
	}
	return false
}

// outvoted spares a busy sender the sorting: enough tenants have answered since the latest fell silent.
func (v *votes) outvoted() bool {
	answering := 0
	for _, vote := range v.byTenant {
		if answering += countIf(!vote.silent && vote.at.After(v.silencedAt)); answering >= v.silent {
			return true
		}
	}
	return false
}

// expire drops old votes. During an outage only silences go, and only once they are no longer
// seen: it must end even if the tenants that answer are seldom heard from.
func (v *votes) expire(now time.Time, inOutage bool) {
	maps.DeleteFunc(v.byTenant, func(_ string, vote *vote) bool {
		old := now.Sub(vote.at) > evidenceLife && (!inOutage || vote.silent && now.Sub(vote.seenAt) > evidenceLife)
		v.silent -= countIf(old && vote.silent)
		return old
	})
}

func countIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
