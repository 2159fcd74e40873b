package control

import (
	"context"
	"crypto/hmac"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// bind makes a portal link end with a console session. The link needs a proof of its own, because the portal never sees the session's token.
func (s *Sessions) bind(ctx context.Context, link *controldb.PortalLink, linkToken, sessionToken string) error {
	session, err := s.load(ctx, sessionToken)
	if err != nil {
		return err
	}
	link.SessionHash, link.Proof = hashToken(sessionToken), s.proof(linkToken, session)
	if session.ExpiresAt.Before(link.ExpiresAt) {
		link.ExpiresAt = session.ExpiresAt
	}
	return nil
}

// checkBound returns ErrNoLink if the session that a link is bound to has ended.
func (s *Sessions) checkBound(ctx context.Context, link controldb.PortalLink, linkToken string) error {
	session, err := s.store.Get(ctx, link.SessionHash, time.Now())
	if err == nil && !hmac.Equal(link.Proof, s.proof(linkToken, session)) {
		return ErrNoLink
	}
	return orNotFound(err, ErrNoLink)
}
