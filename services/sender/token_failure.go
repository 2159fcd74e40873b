package sender

import "github.com/hookferry/hookferry/services/internal/domain/delivery"

// checkTokenFailure returns an error if a stall or a known outage on our side explains why a token server did not answer. The
// failure is never evidence of an outage, because many partners use one identity provider, each under a host name of its own.
func (s *sender) checkTokenFailure(f *delivery.TokenFailure) error {
	switch {
	case f.Answered:
		return nil
	case s.stalls.stalledSince(f.AskedAt):
		return errStalled
	case s.outage.activeSince(f.AskedAt):
		return errOutage
	}
	return nil
}
