package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/deadcause"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// ErrStillCounting means that the dead letters are too many to count during one request. The count goes on.
const ErrStillCounting = UnavailableError("the dead letters are being counted; try again in a few seconds")

// DeadLetterGroups is the dead letters by topic and cause.
type DeadLetterGroups struct {
	// Groups has those with the most waiting letters first.
	Groups []DeadLetterGroup
	// Unlisted counts the letters of further groups, and Ungrouped those that the projector has yet to give a group.
	Unlisted, Ungrouped int64
	CountedAt           time.Time
	// Stale is set if the count is from before the request.
	Stale bool
}

// DeadLetterGroup is the dead letters of one topic that have one cause.
type DeadLetterGroup struct {
	// GroupCount is zero if the group has not been counted.
	controldb.GroupCount
	// Latest is the newest of them, without its value. Its topic, cause and advice are the group's.
	Latest DeadLetter
}

// FirstAt is the time of the oldest letter.
func (g DeadLetterGroup) FirstAt() time.Time {
	at, _ := ids.Ref.Time(g.FirstID)
	return at
}

// UnnamedTenants counts the tenants that are not in Tenants.
func (g DeadLetterGroup) UnnamedTenants() int64 { return g.TenantCount - int64(len(g.Tenants)) }

// Groups returns the groups. If there is no recent count, it waits that long for one, and then returns ErrStillCounting.
func (dl *DeadLetters) Groups(ctx context.Context, wait time.Duration) (DeadLetterGroups, error) {
	return dl.groups(ctx, wait, func(controldb.GroupCount) bool { return true })
}

// Group is Groups with only one group. It finds one that has not been counted too.
func (dl *DeadLetters) Group(ctx context.Context, id string) (DeadLetterGroups, error) {
	const missing = NotFoundError("group of dead letters")
	if !topics.IsGroupID(id) {
		return DeadLetterGroups{}, missing
	}
	found, err := dl.groups(ctx, 0, func(g controldb.GroupCount) bool { return g.ID == id })
	if len(found.Groups) > 0 || err != nil && !errors.Is(err, ErrStillCounting) {
		return found, err
	}
	latest, err := dl.store.LatestOfGroups(ctx, id)
	if err != nil {
		return DeadLetterGroups{}, err
	} else if len(latest) == 0 {
		return DeadLetterGroups{}, missing
	}
	return DeadLetterGroups{Groups: []DeadLetterGroup{{Latest: dl.show(ctx, latest[0])}}}, nil
}

func (dl *DeadLetters) groups(ctx context.Context, wait time.Duration, wanted func(controldb.GroupCount) bool) (DeadLetterGroups, error) {
	asked := time.Now()
	count, err := dl.counter.latest(ctx, wait)
	if err != nil {
		return DeadLetterGroups{}, err
	}
	var groupIDs []string
	for _, g := range count.Groups {
		if wanted(g) {
			groupIDs = append(groupIDs, g.ID)
		}
	}
	// Only numbers and tenants are cached. Text is read anew, so that what has been removed is never shown.
	latest, err := dl.store.LatestOfGroups(ctx, groupIDs...)
	if err != nil {
		return DeadLetterGroups{}, err
	}
	result := DeadLetterGroups{Unlisted: count.Unlisted, Ungrouped: count.Ungrouped, CountedAt: count.at, Stale: count.at.Before(asked)}
	erased, err := dl.store.Erased(ctx)
	if err != nil {
		return DeadLetterGroups{}, err
	}
	erasedSince := func(share controldb.TenantCount) bool { return erased.Covers(share.Tenant, ids.Ref.Floor(count.at)) }
	for _, g := range count.Groups {
		g.Tenants = slices.DeleteFunc(slices.Clone(g.Tenants), erasedSince)
		if at := slices.IndexFunc(latest, func(letter controldb.DeadLetter) bool { return letter.Group == g.ID }); at >= 0 {
			result.Groups = append(result.Groups, DeadLetterGroup{g, dl.show(ctx, latest[at])})
		}
	}
	return result, dl.hideUnknownTenants(ctx, result.Groups)
}

// hideUnknownTenants leaves only the names that have endpoints, unless the principal may see whole records. Any other name
// is only text from a record, and may be from a masked header or a withheld value.
func (dl *DeadLetters) hideUnknownTenants(ctx context.Context, groups []DeadLetterGroup) error {
	if seesCredentials(ctx) {
		return nil
	}
	var names []string
	for _, g := range groups {
		for _, share := range g.Tenants {
			names = append(names, share.Tenant)
		}
	}
	known, err := dl.endpoints.TenantsWithEndpoints(ctx, names)
	for i, g := range groups {
		groups[i].Tenants = slices.DeleteFunc(g.Tenants, func(share controldb.TenantCount) bool {
			return !slices.Contains(known, share.Tenant)
		})
	}
	return err
}

// Advice explains the letter's cause.
func (d DeadLetter) Advice() deadcause.Advice { return deadcause.Advise(d.Cause(), d.Origin) }

func checkOptionalGroup(id string) error {
	return invalidIf(id != "" && !topics.IsGroupID(id), "group", "is not the id of a group of dead letters")
}
