package doctor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// The engine in the tests has neither replicas nor grants, so these are made up.
func TestWhatAClickHouseServerReports(t *testing.T) {
	replicas := func(active, all int64) clickhouse.Diagnosis {
		return clickhouse.Diagnosis{Replicated: true, ActiveReplicas: active, Replicas: all}
	}
	for _, c := range []struct {
		diagnosis clickhouse.Diagnosis
		level     Level
		fix       string
	}{
		{clickhouse.Diagnosis{}, OK, ""},
		{replicas(3, 3), OK, ""},
		{replicas(2, 3), Warning, "start the others"},
		{replicas(2, 2), Warning, "run three replicas"},
		{replicas(1, 2), Fault, "start the others"},
		{clickhouse.Diagnosis{Replicated: true, ReadOnly: true}, Fault, "Keeper"},
		{clickhouse.Diagnosis{TooOld: true}, Fault, "24.8"},
		{clickhouse.Diagnosis{MissingGrants: []string{"INSERT ON a.*", "CLUSTER ON *.*"}}, Fault, "GRANT INSERT ON a.*, CLUSTER ON *.* TO"},
	} {
		var out collector
		checkClickHouseServer(&out, c.diagnosis)
		checkReplication(&out, c.diagnosis)
		worst := Finding{Level: OK}
		for _, finding := range out.findings {
			if finding.Level != OK {
				require.Equal(t, OK, worst.Level, "one cause gives one finding")
				worst = finding
			}
		}
		assert.Equal(t, c.level, worst.Level, "%+v", c.diagnosis)
		assert.Contains(t, worst.Fix, c.fix)
	}
}
