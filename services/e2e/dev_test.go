//go:build !integration

package e2e_test

import (
	"crypto/rand"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestDevKeepsTheKeysThatItMakes(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--api-key=", "--encryption-key=")
	key := rig.Until(t, "the key", func() ([]string, bool) {
		found := regexp.MustCompile(`API key +(\S+)\n`).FindStringSubmatch(s.Output())
		return found, found != nil
	})[1]
	call := func(route, body string) int { return s.CallWithKey(t, key, route, body).Status }
	assert.Equal(t, http.StatusCreated, call("POST /v1/tenants/acme/endpoints", `{"url": "`+unused+`"}`))

	second := rig.Command(t, nil, s.Args()...)
	assert.Equal(t, 1, second.Status)
	assert.Contains(t, second.Stderr, "another hookferry dev")

	s.Kill()
	s.StartAgain()
	assert.Equal(t, http.StatusOK, call("GET /v1/tenants/acme/endpoints", ""))
}

func TestDevFreesTheDiskOfConsumedRecords(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := rig.Start(t, "--data-dir="+folder, "--partitions=1")
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	var noise strings.Builder
	for noise.Len() < 500<<10 {
		noise.WriteString(rand.Text())
	}
	// 40 MB, on each of three topics.
	const events = 80
	for range events {
		tenant.Post(tenant.Event("big", "", `"`+noise.String()+`"`))
	}
	tenant.Await(events, "status=delivered")
	rig.Until(t, "the topics to shrink", func() (int64, bool) {
		size := sizeOf(t, filepath.Join(folder, "kafka"))
		return size, size < 40<<20
	})

	s.Kill()
	s.StartAgain()
	tenant.Publish("after")
	tenant.Await(events+1, "status=delivered")
}

func sizeOf(t *testing.T, folder string) (size int64) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A segment may be removed meanwhile.
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	}))
	return size
}
