package endpoint

import "time"

// Batch says how many deliveries share a request. Its zero value sends each alone, and not in an array.
type Batch struct {
	MaxEvents int
	// MaxWait is how long a delivery waits for others.
	MaxWait time.Duration
	// MaxBytes limits the body. A delivery that is larger goes in a batch of its own.
	MaxBytes int
}

// The limits of a Batch.
const (
	MaxBatchEvents               = 1000
	MaxBatchWait                 = time.Minute
	MinBatchBytes, MaxBatchBytes = 1 << 10, 4 << 20
)

// DefaultBatch has the values for the fields that a partner leaves out.
var DefaultBatch = Batch{MaxEvents: 100, MaxWait: time.Second, MaxBytes: 1 << 20}

// On reports whether the endpoint takes batches.
func (b Batch) On() bool { return b.MaxEvents > 0 }
