package profile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func TestProfilesThatAreNotInUseAreLeftOut(t *testing.T) {
	chosen, err := profile.Builtin().Only("standard", " localoy")
	require.NoError(t, err)
	assert.Equal(t, []string{"localoy", "standard"}, chosen.Names())
	assert.Equal(t, "localoy", chosen.Resolve("nexor").Name)

	_, err = profile.Builtin().Only("standard")
	require.ErrorContains(t, err, "the default profile, localoy, must be among them")
	_, err = profile.Builtin().Only("localoy", "nexr")
	require.ErrorContains(t, err, `no profile "nexr"; the profiles are localoy, nexor, standard`)
}
