package deliverylog_test

import (
	"context"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

var logSize = flag.Int("deliveries", 100_000, "how many deliveries BenchmarkSearch puts in its one tenant")

const (
	searchedDays = 29
	searchedIn   = "tenant-0"
)

// fillMonth logs orders of 1 KiB, one in twenty failed. Each has a key of its own, one of a thousand customers', and one that all share.
func fillMonth(b *testing.B, log deliverylog.Log) (middle *hookferryv1.LogEntry) {
	b.Helper()
	for day := range searchedDays {
		_, err := log.Expire(b.Context(), Noon.AddDate(0, 0, day), Retention)
		require.NoError(b, err)
	}
	traffic := NewTraffic(1)
	var batch []*hookferryv1.LogEntry
	for i := range *logSize {
		queued, ended := traffic.Next(Noon.Add(searchedDays * Day / time.Duration(*logSize) * time.Duration(i)))
		queued.Event.SearchKeys = []string{fmt.Sprint("order-", i), fmt.Sprint("customer-", i%1000), "all"}
		if i%20 == 0 {
			ended.Deliveries[0].Status = Failed
		}
		if i == *logSize/2 {
			middle = queued
		}
		if batch = append(batch, queued, ended); len(batch) >= 10_000 || i == *logSize-1 {
			require.NoError(b, log.Project(b.Context(), batch))
			batch = nil
		}
	}
	return middle
}

// BenchmarkSearch times searches in a month of one tenant's log. Run it with -benchtime 10x.
func BenchmarkSearch(b *testing.B) {
	for name, open := range Dialects {
		b.Run(name, func(b *testing.B) {
			log := open(b).Log
			benchmarkSearches(b, log, fillMonth(b, log))
		})
	}
	for name, open := range OtherEngines {
		b.Run(name, func(b *testing.B) {
			log := open(b)
			benchmarkSearches(b, log, fillMonth(b, log))
		})
	}
}

func benchmarkSearches(b *testing.B, log deliverylog.Log, middle *hookferryv1.LogEntry) {
	ctx, page := storage.WithWorkload(b.Context(), storage.Reads, searchedIn), storage.Page{Limit: 50}
	state, filter := middle.GetDeliveries()[0], deliverylog.Filter{Tenant: searchedIn}
	for _, term := range [][2]string{
		{"delivery", state.GetId()}, {"endpoint", state.GetEndpointId()}, {"event", middle.GetEvent().GetId()},
		{"rare key", "order-77"}, {"common key", "customer-7"}, {"key of all", "all"},
	} {
		for scope, filter := range map[string]deliverylog.Filter{"tenant": filter, "all": ofAllTenants} {
			b.Run("find/"+term[0]+"/"+scope, func(b *testing.B) {
				for b.Loop() {
					list, err := log.Find(ctx, term[1], filter, page)
					require.NoError(b, err)
					require.NotEmpty(b, list.Items)
				}
			})
		}
	}
	benchmarkEventSearches(ctx, b, log, middle)
	b.Run("list by time", func(b *testing.B) {
		for b.Loop() {
			list, err := log.List(ctx, deliverylog.Filter{Tenant: searchedIn, Since: Noon, Until: Noon.Add(10 * Day)}, page)
			require.NoError(b, err)
			require.NotEmpty(b, list.Items)
		}
	})
	b.Run("count missed", func(b *testing.B) {
		missed := deliverylog.Filter{Tenant: searchedIn, EndpointID: state.GetEndpointId(), Statuses: []delivery.Status{Failed, Skipped}, Missed: true}
		for b.Loop() {
			count, err := log.Count(ctx, missed, 1000)
			require.NoError(b, err)
			require.Positive(b, count)
		}
	})
	for name, text := range map[string]string{"plain": "No-such-text", "accented": "Jürgen", "no anchor": "東京"} {
		b.Run("grep/"+name, func(b *testing.B) {
			for b.Loop() {
				result, err := log.Grep(ctx, deliverylog.NewText(text), filter, page, plentyOfTime())
				require.NoError(b, err)
				require.Empty(b, result.Next)
			}
			b.ReportMetric(float64(b.N**logSize)/b.Elapsed().Seconds(), "payloads/s")
		})
	}
}

func benchmarkEventSearches(ctx context.Context, b *testing.B, log deliverylog.Log, middle *hookferryv1.LogEntry) {
	page := storage.Page{Limit: 25}
	for _, term := range [][2]string{{"id", middle.GetEvent().GetId()}, {"rare key", "order-77"}, {"common key", "customer-7"}, {"key of all", "all"}} {
		b.Run("events/"+term[0], func(b *testing.B) {
			for b.Loop() {
				list, err := log.FindEvents(ctx, term[1:], deliverylog.EventFilter{}, page)
				require.NoError(b, err)
				outcomes, err := log.Outcomes(ctx, list.Items)
				require.NoError(b, err)
				require.NotEmpty(b, outcomes)
			}
		})
	}
	for name, tenant := range map[string]string{"all": "", "tenant": searchedIn, "small tenant": "other"} {
		for steps, budget := range map[string]time.Duration{"one step": 0, "whole log": time.Hour} {
			b.Run("events/grep/"+name+"/"+steps, func(b *testing.B) {
				for b.Loop() {
					found, err := log.GrepEvents(ctx, deliverylog.NewText("No-such-text"), deliverylog.EventFilter{Tenant: tenant}, page, time.Now().Add(budget))
					require.NoError(b, err)
					require.Empty(b, found.Items)
				}
			})
		}
	}
}
