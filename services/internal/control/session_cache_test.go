package control

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

func TestRecentSessionsAreBoundedAndGoStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var recent recentSessions
		has := func(token string) bool {
			_, found := recent.get(token)
			return found
		}
		long := controldb.Session{ExpiresAt: time.Now().Add(time.Hour)}
		recent.put("brief", controldb.Session{ExpiresAt: time.Now().Add(time.Minute)})
		for i := range maxRecentSessions {
			recent.put(strconv.Itoa(i), long)
		}
		assert.Len(t, recent.byHash, maxRecentSessions)
		assert.True(t, has("brief"))

		time.Sleep(time.Minute)
		assert.False(t, has("brief"), "it has expired")
		recent.put("0", long)
		time.Sleep(staleSessionTTL - time.Minute)
		assert.True(t, has("0"))
		assert.False(t, has("1"), "it was not used")
		recent.put("new", long)
		assert.Len(t, recent.byHash, 2)
	})
}
