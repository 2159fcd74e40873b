package control

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAPortalThatAPersonOpensNamesThem(t *testing.T) {
	links := New(Config{Store: storetest.SQLite(t), MaxReadTime: time.Minute}).Links
	ctx := WithPrincipal(t.Context(), Staff(personPrefix+"1", "platform@example.com", []Scope{ScopeAdmin}))
	_, address, err := links.Create(ctx, "acme", LinkRequest{TTL: time.Hour, User: "someone else"})
	require.NoError(t, err)
	_, token, _ := strings.Cut(address, "#token=")
	link, err := links.Find(t.Context(), "acme", token)
	require.NoError(t, err)
	assert.Equal(t, "platform@example.com", link.User)
}
