package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// AuditEntry says who did what.
type AuditEntry struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Tenant    *string   `json:"tenant"`
	ActorID   string    `json:"actor_id" doc:"The id of a key or of a portal link, root for --api-key, or oidc: and a person's id at the identity provider."`
	ActorName string    `json:"actor_name" doc:"The key's name, the link's user, or the person's email address or user name."`
	Action    string    `json:"action" example:"endpoint.update"`
	Target    string    `json:"target"`
	Fields    []string  `json:"fields" nullable:"false" doc:"The settings that an update gave."`
}

type auditInput struct {
	Paging
	Tenant    string `query:"tenant"`
	ActorID   string `query:"actor_id"`
	ActorName string `query:"actor_name" doc:"The whole name, in the same case."`
}

func (s *server) routeAuditAndErasure() {
	const tag = "Oversight"
	route(s, operation(tag, "listAudit", "GET /v1/audit", http.StatusOK, "List who changed what, or read a secret"),
		func(ctx context.Context, in *auditInput) (List[AuditEntry], error) {
			page, err := s.Control.Audit.List(ctx, controldb.AuditFilter{Tenant: in.Tenant, ActorID: in.ActorID, ActorName: in.ActorName}, in.page())
			return listOf(page, auditEntryOf), err
		})
	routeEmpty(s, operation(tag, "eraseTenant", "DELETE "+tenantPath, http.StatusAccepted, "Erase a tenant"),
		func(ctx context.Context, in *InTenant) error {
			return s.keys.clearIfRevoked(s.Control.Tenants.Erase(ctx, in.Tenant))
		})
}

func auditEntryOf(entry controldb.AuditEntry) AuditEntry {
	at, _ := ids.Audit.Time(entry.ID)
	return AuditEntry{
		ID: entry.ID, At: at, Tenant: orNull(entry.Tenant), ActorID: entry.Actor.ID, ActorName: entry.Actor.Name,
		Action: entry.Action, Target: entry.Target, Fields: append([]string{}, entry.Fields...),
	}
}
