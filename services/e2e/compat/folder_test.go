//go:build !integration

package compat_test

import (
	"archive/zip"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestEveryReleasesDevFolderOpensWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, was witness) {
		archive, err := zip.OpenReader(f.path("dev.zip"))
		require.NoError(t, err)
		defer archive.Close()
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, archive))
		s := f.open(t, folder)

		awaitAnswers(t, s, was.Primary)
		awaitAnswers(t, s, was.Log)
		withOldKey := rig.NewRequest(t, s.API, "GET "+tenantPath+"/endpoints", "")
		withOldKey.Header.Set("Authorization", "Bearer "+was.Key)
		assert.Equal(t, http.StatusOK, rig.Send(t, withOldKey).Status)

		acme := s.Tenant(t, "acme")
		logged := len(acme.Deliveries(""))
		for _, paused := range was.Paused {
			receiver := resume(t, s, paused.ID)
			awaitRequests(t, receiver, paused.Due)
			acme.Await(len(paused.Due), "status=delivered&endpoint_id="+paused.ID)
			assert.Len(t, receiver.Arrivals(), len(paused.Due), "what was finished is not sent again")
		}
		assert.Len(t, acme.Deliveries(""), logged, "no event is read again")
	})
}
