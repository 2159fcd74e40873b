package kafkatest

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// EnsureTopic creates a topic with unlimited retention, unless it exists, and waits until it can be used. The controller
// responds before a busy broker knows of a new topic, and a producer gives up within a second.
func EnsureTopic(t *testing.T, admin *kadm.Client, name string, partitions int32) {
	t.Helper()
	created, err := admin.CreateTopic(t.Context(), partitions, 1, map[string]*string{"retention.ms": new("-1")}, name)
	existed := errors.Is(err, kerr.TopicAlreadyExists)
	if !existed {
		require.NoError(t, err)
	}
	require.Eventually(t, func() bool {
		listed, err := admin.ListTopics(t.Context(), name)
		// A different id belongs to a deleted topic of the same name.
		return err == nil && listed.Has(name) && (existed || listed[name].ID == created.ID)
	}, Timeout, 50*time.Millisecond, "the broker does not list %s", name)
}
