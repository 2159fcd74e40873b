package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

type retentionFlags struct {
	LogRetention time.Duration `default:"720h" help:"How long the delivery log is kept."`
	// PayloadRetention is a pointer, so that 0 is refused and not taken for the default.
	PayloadRetention *time.Duration `placeholder:"DURATION" help:"How long payloads and the bodies of attempts are kept, in the log and dead topics too. By default as long as the log."`
}

func (f retentionFlags) payloadAge() time.Duration {
	return *cmp.Or(f.PayloadRetention, &f.LogRetention)
}

func (f retentionFlags) checkRetention() error {
	keep := f.payloadAge()
	err := cmp.Or(within("log-retention", f.LogRetention, time.Second, century), within("payload-retention", keep, time.Second, century))
	if err == nil && keep > f.LogRetention {
		return fmt.Errorf("--payload-retention of %v is longer than --log-retention of %v, which removes payloads too; raise that as well", keep, f.LogRetention)
	}
	return err
}

// limitTopics checks the flags, and limits the topics that hold payloads. A log that is kept for at least as long as the topics are by default
// sets no limit, so that the settings of existing topics stay the operator's.
func (f retentionFlags) limitTopics(layout *topics.Layout) error {
	if f.PayloadRetention != nil || f.LogRetention < topics.LogRetention {
		layout.PayloadRetention = f.payloadAge()
	}
	return f.checkRetention()
}

func (f retentionFlags) payloads(catalog *eventtype.Catalog) deliverylog.PayloadRetention {
	return deliverylog.PayloadRetention{Default: *cmp.Or(f.PayloadRetention, new(time.Duration)), ByType: catalog.Retentions()}
}
